import { readFile as read } from 'node:fs/promises';
import type { ReadOptions } from '../options.js';
import { type ReadResult, readTable } from '../read-table.js';
import { accessError } from './access-error.js';

export async function readText(path: string): Promise<string> {
  try {
    return await read(path === '-' ? '/dev/stdin' : path, 'utf8');
  } catch (error) {
    throw accessError(error, 'read', path);
  }
}

export async function readFile(path: string, options: ReadOptions = {}): Promise<ReadResult> {
  return readTable(await readText(path), options);
}
