// The parser trusts the counts in a file, and a damaged one can make it loop or allocate without end.
// So each page's counts are checked against its column's before the parser sees them. Without this, one changed
// byte is enough to hang the reader, or exhaust its memory, on the tests' staff-none.parquet.

import type { ColumnMetaData, Compressors, SchemaElement } from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import { decompressPage } from 'hyparquet/src/datapage.js';
import { getMaxDefinitionLevel, getMaxRepetitionLevel, getSchemaPath } from 'hyparquet/src/schema.js';
import { readVarInt } from 'hyparquet/src/thrift.js';
import { MAX_CELLS } from '../../limits.js';

/** Writers may pad the last run of a page. */
const RUN_PADDING = 4096;

interface Reader {
  view: DataView;
  offset: number;
}

/** @throws Error if a page of this column chunk contradicts the file's footer. */
export function checkPages(
  file: Uint8Array,
  chunk: ColumnMetaData,
  schema: SchemaElement[],
  rowCount: number,
  compressors?: Compressors,
): void {
  const path = getSchemaPath(schema, chunk.path_in_schema);
  const maxRepetition = getMaxRepetitionLevel(path);
  const levelWidths = [maxRepetition, getMaxDefinitionLevel(path)].map((level) => 32 - Math.clz32(level));
  const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
  const bytes = file.subarray(start, start + Number(chunk.total_compressed_size));
  const reader = readerOf(bytes);
  let valuesLeft = Number(chunk.num_values);
  ensure(start > 0 && bytes.length === Number(chunk.total_compressed_size));
  ensure(maxRepetition > 0 ? valuesLeft <= MAX_CELLS : valuesLeft === rowCount);

  while (reader.offset < bytes.length - 1 && (valuesLeft > 0 || maxRepetition > 0)) {
    const header = parquetHeader(reader);
    const { compressed_page_size: packedSize, uncompressed_page_size: size } = header;
    ensure(packedSize >= 0 && reader.offset + packedSize <= bytes.length);
    // Some writers record too small a total, so this only catches what is far off.
    ensure(size >= 0 && size <= 2 * Number(chunk.total_uncompressed_size) + 2 ** 20);
    const packed = bytes.subarray(reader.offset, reader.offset + packedSize);
    reader.offset += packedSize;
    if (header.type === 'DICTIONARY_PAGE') {
      ensure((header.dictionary_page_header?.num_values ?? NaN) <= 8 * size);
      continue;
    }

    const v2 = header.type === 'DATA_PAGE_V2' ? header.data_page_header_v2 : undefined;
    const { num_values: count = NaN, encoding = '' } = v2 ?? header.data_page_header ?? {};
    valuesLeft -= count;
    ensure(count >= 0 && valuesLeft >= 0 && (!v2 || (v2.num_nulls >= 0 && v2.num_nulls <= count)));
    const levelSizes = v2 && [v2.repetition_levels_byte_length, v2.definition_levels_byte_length];
    let page = readerOf(v2 ? packed : decompressPage(packed, size, chunk.codec, compressors));
    for (const [i, width] of levelWidths.entries()) {
      if (width === 0 && !levelSizes) continue;
      const length = levelSizes ? levelSizes[i] : readLength(page);
      const end = page.offset + length;
      ensure(length >= 0 && (width === 0 || countRuns(page, end, width, count) >= count));
      page.offset = end;
    }
    if (v2) {
      const rest = packed.subarray(page.offset);
      const isPacked = v2.is_compressed !== false && size > page.offset;
      page = readerOf(isPacked ? decompressPage(rest, size - page.offset, chunk.codec, compressors) : rest);
    }
    checkValues(page, encoding, chunk.type === 'BOOLEAN', count);
  }
}

function checkValues(page: Reader, encoding: string, isBoolean: boolean, count: number): void {
  const end = page.view.byteLength;
  if (page.offset >= end) return;
  if (encoding.startsWith('DELTA')) {
    const [blockSize, miniblocks] = [readVarInt(page), readVarInt(page)];
    ensure(miniblocks > 0 && blockSize >= miniblocks);
  } else if (encoding === 'RLE' || encoding.endsWith('DICTIONARY')) {
    if (isBoolean) readLength(page);
    countRuns(page, end, isBoolean ? 1 : page.view.getUint8(page.offset++), count);
  }
}

/** Steps through Parquet's mix of repeated and bit-packed runs, and returns how many values they hold. */
function countRuns(reader: Reader, end: number, bitWidth: number, count: number): number {
  let seen = 0;
  while (seen < count && reader.offset < end) {
    const header = readVarInt(reader) >>> 0;
    const length = header >>> 1;
    const isBitPacked = (header & 1) === 1;
    seen += isBitPacked ? 8 * length : length;
    reader.offset += isBitPacked ? length * bitWidth : Math.ceil(bitWidth / 8);
  }
  ensure(seen <= count + RUN_PADDING);
  return seen;
}

function readLength(reader: Reader): number {
  reader.offset += 4;
  return reader.view.getUint32(reader.offset - 4, true);
}

function readerOf(bytes: Uint8Array): Reader {
  return { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
}

function ensure(isSound: boolean): void {
  if (!isSound) throw new Error('the sizes in a page do not add up');
}
