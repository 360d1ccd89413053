import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { TheoremkitError } from '@theoremkit/core';
import { plural, quote } from '@theoremkit/core/internal';
import type { Warn } from '../output/terminal.js';

const DUMP = /\.(jsonl|ndjson)(\.gz)?$/i;
const TABLE = /\.(csv|tsv|json|parquet|xlsx)(\.gz)?$/i;

/** The file itself, or the logs in a folder and below it: its JSON Lines or, if it has none, its other tables. */
export async function logFiles(path: string, warn: Warn): Promise<string[]> {
  if (path === '-' || !(await stat(path).catch(() => undefined))?.isDirectory()) return [path];
  const all = (await filesBelow(path)).sort();
  const pattern = all.some((file) => DUMP.test(file)) ? DUMP : TABLE;
  const logs = all.filter((file) => pattern.test(file));
  if (logs.length === 0) {
    throw new TheoremkitError('INVALID_FILE', `The folder ${path} holds no JSON Lines, CSV, JSON, Parquet or xlsx.`);
  }
  const other = all.find((file) => !pattern.test(file));
  if (other)
    warn([`Passed over ${plural(all.length - logs.length, 'file')} of another kind, such as ${quote(other)}.`]);
  return logs;
}

/** Links to folders are not followed, so a link such as `latest` cannot count a step twice. */
async function filesBelow(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((cause: NodeJS.ErrnoException) => {
    throw new TheoremkitError('FILE_ACCESS', `Cannot read the folder ${folder} (${cause.code}).`, { cause });
  });
  const found: string[][] = [];
  for (const entry of entries.filter(({ name }) => !name.startsWith('.'))) {
    const path = join(folder, entry.name);
    found.push(entry.isDirectory() ? await filesBelow(path) : [path]);
  }
  return found.flat();
}
