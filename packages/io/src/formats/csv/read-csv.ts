import { Byte } from '../../bytes/ascii.js';
import type { ByteStream } from '../../bytes/byte-stream.js';
import { CHUNK_BYTES } from '../../bytes/source.js';
import type { RawTable } from '../../cells/raw-table.js';
import type { ReadContext } from '../../context.js';
import { Grid } from '../../layout/grid.js';
import { findDialect } from './dialect.js';
import { RowScanner } from './row-scanner.js';

export async function readCsv(text: ByteStream, context: ReadContext): Promise<RawTable> {
  const { delimiter, firstLine, sample } = await findDialect(text, context);
  const grid = new Grid(sample, 'line', context);
  const { table } = grid;
  const { columns } = table;
  table.delimiter = delimiter;
  if (context.byteCount) table.expectRows(estimateRows(await text.peek(CHUNK_BYTES), context.byteCount));

  const scanner = new RowScanner(delimiter, firstLine, context.options.maxColumns);
  const texts = (): string[] => scanner.texts();
  await scanner.scan(text, () => {
    const { bytes, starts, ends, count } = scanner;
    // Quotes, as in `"",,`, tell a row of missing values from a blank one.
    const used = scanner.usedCount() || Number(scanner.hasQuotes && count === columns.length);
    if (!grid.startRow(scanner.line, count, used, texts)) return;
    const present = Math.min(count, columns.length);
    for (let i = 0; i < present; i++) columns[i].addBytes(bytes, starts[i], ends[i]);
    for (let i = present; i < columns.length; i++) columns[i].padTo(table.rowCount, 'empty');
  });
  return grid.finish();
}

/** A little more than the first lines suggest, since room that is never written to costs nothing. */
function estimateRows(head: Uint8Array, byteCount: number): number {
  let lines = 0;
  for (let at = head.indexOf(Byte.LF); at >= 0; at = head.indexOf(Byte.LF, at + 1)) lines++;
  return Math.ceil((1.1 * lines * byteCount) / head.length);
}
