import { type Compressors, type FileMetaData, parquetMetadata, parquetRead, parquetSchema } from 'hyparquet';
import type { ByteStream } from '../bytes/byte-stream.js';
import { RawTable } from '../cells/raw-table.js';
import { RecordWriter } from '../cells/records.js';
import type { ReadContext } from '../context.js';
import { damagedFile, invalidFile } from '../errors.js';
import { checkByteCount, checkShape } from '../limits.js';

/** The row labels that pandas stores beside the data when they have no name. */
const PANDAS_INDEX = /^__index_level_\d+__$/;

export async function readParquet(bytes: ByteStream, { decoder }: ReadContext): Promise<RawTable> {
  const content = await bytes.peek(Infinity);
  const file = { byteLength: content.length, slice: (start: number, end?: number) => content.slice(start, end).buffer };
  const table = new RawTable(decoder, 'row');
  const writer = new RecordWriter(table);
  try {
    const metadata = parquetMetadata(file.slice(0));
    const names = parquetSchema(metadata)
      .children.map(({ element }) => element.name)
      .filter((name) => !PANDAS_INDEX.test(name));
    checkSize(metadata, names.length);
    const compressors = await loadCompressors(metadata);

    // One column of one row group at a time, so that few values are ever held as objects.
    for (const group of metadata.row_groups) {
      const rowStart = table.rowCount;
      const rowEnd = rowStart + Number(group.num_rows);
      for (let row = rowStart; row < rowEnd; row++) table.startRow(row + 1);
      for (const name of rowEnd > rowStart ? names : []) {
        const pages: { rowStart: number; columnData: ArrayLike<unknown> }[] = [];
        await parquetRead({
          file,
          metadata,
          compressors,
          columns: [name],
          rowStart,
          rowEnd,
          onChunk: (page) => pages.push(page),
        });
        let row = rowStart;
        for (const { columnData } of pages.sort((a, b) => a.rowStart - b.rowStart)) {
          for (let i = 0; i < columnData.length && row <= rowEnd; i++) writer.addField(name, columnData[i], row++);
        }
        if (row !== rowEnd) throw new Error(`column ${name} has the wrong number of rows`);
      }
    }
  } catch (error) {
    throw damagedFile('Parquet file', error);
  }
  if (table.rowCount === 0) throw invalidFile('The Parquet file has no rows.');
  return writer.finish();
}

function checkSize({ row_groups: groups }: FileMetaData, columnCount: number): void {
  const total = (sizes: readonly bigint[]): number => sizes.reduce((sum, size) => sum + Math.abs(Number(size)), 0);
  checkShape(total(groups.map((group) => group.num_rows)), columnCount);
  checkByteCount(total(groups.map((group) => group.total_byte_size)));
}

/** Snappy is built into the parser; the other codecs are a download of their own. */
async function loadCompressors({ row_groups: groups }: FileMetaData): Promise<Compressors | undefined> {
  const codecs = groups.flatMap(({ columns }) => columns.map((column) => column.meta_data?.codec));
  if (codecs.every((codec) => codec === 'SNAPPY' || codec === 'UNCOMPRESSED')) return undefined;
  return (await import('hyparquet-compressors')).compressors;
}
