import type { ReadOptions, ReadResult } from '@theoremkit/io';
import type { Command } from 'commander';
import { repeated, splitList, toNumber } from './values.js';

export type ReadFlags = Omit<ReadOptions, 'schema' | 'keepText' | 'mapField'>;

export function addReadFlags(command: Command): Command {
  return command
    .optionsGroup('Reading files:')
    .option('--header', 'the first row names the columns, even if it looks like data')
    .option('--no-header', 'the first row is data; the columns are c1, c2, …')
    .option('--missing <words>', 'more words that mean a missing value', repeated)
    .option('--exact-text', 'keep apart categories that differ only in case or spacing')
    .option('--format <name>', 'csv, tsv, json, jsonl, xlsx, parquet or libsvm (default: recognised)')
    .option('--delimiter <character>', 'one character, tab or space (default: recognised)')
    .option('--decimal <mark>', 'the decimal mark: . or , (default: recognised)')
    .option('--date-order <order>', 'dmy, mdy or ymd (default: recognised)')
    .option('--encoding <name>', 'such as windows-1252 (default: UTF-8)')
    .option('--sheet <name>', "a workbook's sheet, by name or position")
    .option('--skip-rows <count>', 'the lines above the table (default: recognised)', toNumber);
}

export async function readData(
  path: string,
  flags: ReadFlags,
  more: Pick<ReadOptions, 'schema' | 'keepText'> = {},
): Promise<ReadResult> {
  const { readFile } = await import('@theoremkit/io/node');
  return readFile(path, { ...readOptions(flags), ...more });
}

export function readOptions(flags: ReadFlags): ReadOptions {
  const { header, exactText, format, delimiter, decimal, dateOrder, encoding, sheet, skipRows } = flags;
  const missing = flags.missing?.flatMap(splitList);
  return { header, missing, exactText, format, delimiter, decimal, dateOrder, encoding, sheet, skipRows };
}
