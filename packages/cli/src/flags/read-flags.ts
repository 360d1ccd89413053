import { findName } from '@theoremkit/core/internal/table';
import type { ReadOptions, ReadResult } from '@theoremkit/io';
import { usedWarnings } from '@theoremkit/io/internal/use';
import type { Command } from 'commander';
import { columnList, repeated, splitList, toNumber } from './values.js';

export interface ReadFlags extends Omit<ReadOptions, 'schema' | 'keepText' | 'mapField' | 'maxColumns'> {
  /** A training file's words for missing. Unlike the flag's, they are not lists. */
  knownMissing?: readonly string[];
}

export function addReadFlags(command: Command): Command {
  command.optionsGroup('Reading files:');
  // Commands that learn from codes or group by them list this with their columns.
  if (!command.options.some(({ long }) => long === '--categorical'))
    command.option('--categorical <columns>', 'keep the text of these columns as written', repeated);
  return command
    .option('--header', 'the first row names the columns, even if it looks like data')
    .option('--no-header', 'the first row is data; the columns are c1, c2, …')
    .option('--header-rows <count>', 'the rows of names, labels and units (default: recognised)', toNumber)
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

/** Warnings concern the columns that `flags` or `schema` names and, with `usesRest`, all others but those in `ignore`. */
export async function readData(
  path: string,
  { ignore, conventions, ...flags }: ReadFlags & { ignore?: readonly string[] },
  { usesRest, ...more }: Pick<ReadOptions, 'schema' | 'keepText' | 'maxColumns'> & { usesRest?: boolean } = {},
): Promise<ReadResult> {
  const { readFile } = await import('@theoremkit/io/node');
  const read = await readFile(path, { ...readOptions(flags), conventions, ...more });
  const { names } = read.table;
  const ignored = new Set(columnList(ignore, names)?.map((name) => findName(name, names)));
  const rest = usesRest ? names.filter((name) => !ignored.has(name)) : [];
  return { ...read, warnings: usedWarnings(read, [flags, more.schema?.map(({ name }) => name)], rest) };
}

export function readOptions(flags: ReadFlags): ReadOptions {
  const { header, headerRows, exactText, format, delimiter, decimal, dateOrder, encoding, sheet, skipRows } = flags;
  const words = new Set([...(flags.knownMissing ?? []), ...(flags.missing?.flatMap(splitList) ?? [])]);
  const missing = words.size > 0 ? [...words] : undefined;
  // A list may itself be a column's name, commas and all.
  const categorical = flags.categorical?.flatMap((list) => [list, ...splitList(list)]);
  return {
    header,
    headerRows,
    missing,
    categorical,
    exactText,
    format,
    delimiter,
    decimal,
    dateOrder,
    encoding,
    sheet,
    skipRows,
  };
}
