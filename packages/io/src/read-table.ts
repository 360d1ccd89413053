import { Table, TheoremkitError } from '@theoremkit/core';
import { checkOptions, labelToNumber } from '@theoremkit/core/internal';
import Papa from 'papaparse';
import { READ_RULES, type ReadOptions } from './options.js';

export interface ReadResult {
  table: Table;
  warnings: string[];
  text?: Table;
}

export async function readTable(source: string, options: ReadOptions = {}): Promise<ReadResult> {
  checkOptions(options, READ_RULES);
  const { data } = Papa.parse<string[]>(source, { skipEmptyLines: true });
  if (data.length < 2) throw new TheoremkitError('INVALID_FILE', 'The file has no rows.');
  const names = options.header === false ? data[0].map((_, i) => `c${i + 1}`) : (data.shift() as string[]);
  const missing = new Set(['', '?', 'NA', ...(options.missing ?? [])]);
  const tableOf = (convert: (cells: string[]) => unknown[]): Table =>
    Table.from(Object.fromEntries(names.map((name, i) => [name, convert(data.map((row) => row[i]))])));
  const table = tableOf((written) => {
    const cells = written.map((cell) => (missing.has(cell.trim()) ? null : cell.trim()));
    const numeric = cells.every((cell) => cell === null || !Number.isNaN(labelToNumber(cell)));
    return numeric ? cells.map((cell) => cell && Number(cell)) : cells;
  });
  return { table, warnings: [], text: options.keepText ? tableOf((cells) => cells) : undefined };
}
