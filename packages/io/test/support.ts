import { readFileSync } from 'node:fs';
import { readTable } from '@theoremkit/io';
import { expect } from 'vitest';

export const fixture = (name) => new Uint8Array(readFileSync(new URL(`fixtures/${name}`, import.meta.url)));

export const columnsOf = (table) => Object.fromEntries(table.names.map((name) => [name, table.values(name)]));

/** A file's columns as plain arrays, and its warnings as one text. */
export async function read(source, options) {
  const { table, warnings } = await readTable(source, options);
  return { columns: columnsOf(table), warnings: warnings.join('\n') };
}

/** Reads cells as the one column of a tab-separated file. */
export async function readColumn(cells, options) {
  const { columns, warnings } = await read(`x\trow\n${cells.map((cell, i) => `${cell}\t${i}\n`).join('')}`, options);
  return { values: columns.x, warnings };
}

export const refusal = (code, message) => ({ name: 'TheoremkitError', code, message: expect.stringMatching(message) });

export async function* inChunks(content, size) {
  const bytes = Buffer.from(content);
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

/** What the binary fixtures hold. */
export const STAFF = {
  name: ['Zoë', 'Bob', 'Eve'],
  zip: ['02134', '10001', null],
  age: [31, null, 52],
  pay: [1.234, -2.5, 1e-7],
  active: [true, false, true],
  seen: [new Date('2024-03-15T17:05:10Z'), new Date('2024-02-29'), null],
};
