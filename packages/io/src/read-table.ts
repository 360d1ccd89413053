import type { Table } from '@theoremkit/core';
import { checkOptions, plural } from '@theoremkit/core/internal';
import { ByteStream } from './bytes/byte-stream.js';
import { toUtf8 } from './bytes/encoding.js';
import { unpacked } from './bytes/gzip.js';
import { chunksOf, sizeOf, type TableSource } from './bytes/source.js';
import type { RawTable } from './cells/raw-table.js';
import type { ReadContext } from './context.js';
import { invalidFile } from './errors.js';
import { readCsv } from './formats/csv/read-csv.js';
import { binaryFormat, textFormat } from './formats/recognise.js';
import { READ_RULES, type ReadOptions } from './options.js';
import { textTable, typedTable } from './typing/typed-table.js';

const MOST_WARNINGS = 50;

export interface ReadResult {
  readonly table: Table;
  /** Whatever was skipped, renamed, merged or guessed. */
  readonly warnings: readonly string[];
  /** With `keepText`: the same rows and columns, all categorical, with each cell as it was written. */
  readonly text?: Table;
}

/**
 * Reads CSV, TSV, JSON, JSON Lines, xlsx, Parquet or LIBSVM, gzipped or not, into typed columns.
 * A string is the content itself, not a file name.
 * @throws TheoremkitError naming the cause and the line, if the content is not a table or is over a limit.
 * @example (await readTable('zip;rent\n02134;1.250,50')).table.toRows(); // [{ zip: '02134', rent: 1250.5 }]
 */
export async function readTable(source: TableSource, options: ReadOptions = {}): Promise<ReadResult> {
  checkOptions(options, READ_RULES);
  const warnings: string[] = [];
  const context = {
    options: typeof source === 'string' ? { ...options, encoding: undefined } : options,
    warnings,
    byteCount: sizeOf(source),
  };

  const raw = await readCells(new ByteStream(chunksOf(source)), context);
  if (raw.columns.length === 0) throw invalidFile('The file holds no data.');
  if (raw.rowCount === 0)
    throw invalidFile('The file has column names but no rows. If its one row is data, turn off `header`.');
  // Typing overwrites the raw cells, so their text is taken first.
  const text = options.keepText ? textTable(raw) : undefined;
  const table = typedTable(raw, context);

  const surplus = warnings.splice(MOST_WARNINGS);
  if (surplus.length > 0) warnings.push(`${plural(surplus.length, 'more warning')} left out.`);
  return text ? { table, warnings, text } : { table, warnings };
}

/** Every reader but the one for CSV is loaded when its format is met. */
async function readCells(file: ByteStream, context: ReadContext): Promise<RawTable> {
  try {
    const bytes = await unpacked(file);
    const binary = await binaryFormat(bytes, context.options);
    if (binary === 'xlsx') return await (await import('./formats/xlsx/read-xlsx.js')).readXlsx(bytes, context);
    if (binary === 'parquet')
      return await (await import('./formats/parquet/read-parquet.js')).readParquet(bytes, context);

    const text = await toUtf8(bytes, context.options.encoding);
    const format = await textFormat(text, context.options);
    if (format === 'libsvm') return await (await import('./formats/libsvm.js')).readLibsvm(text, context);
    if (format === 'csv' || format === 'tsv') return await readCsv(text, context);
    return await (await import('./formats/json/read-json.js')).readJson(text, context);
  } finally {
    await file.close();
  }
}
