// CSV dialect sniffing: each candidate delimiter is scored on the file's first rows alone.

import { TheoremkitError } from '@theoremkit/core';
import { findName } from '@theoremkit/core/internal/table';
import type { ByteStream } from '../../bytes/byte-stream.js';
import { utf8 } from '../../bytes/encoding.js';
import type { ReadContext } from '../../context.js';
import { lacksRowNames } from '../../layout/header.js';
import { commonest, SAMPLE_ROWS, type SampleRow } from '../../layout/sample.js';
import type { ReadOptions } from '../../options.js';
import { looksNumeric } from '../../typing/parse-number.js';
import { RowScanner } from './row-scanner.js';

/** In order of preference: text is full of commas, and seldom holds the others by chance. */
const DELIMITERS = ['\t', ';', '|', ','];
const DELIMITER_NAMES: Record<string, string> = { tab: '\t', '\\t': '\t', space: ' ' };
/** ASCII's unit separator, which text does not hold. */
const UNUSED_DELIMITER = '\x1f';
const SEP_LINE = /^"?sep=([^"\r\n\P{ASCII}])"?[,;\t ]*[\r\n]/iu;
const HEAD_SIZES = [2 ** 14, 2 ** 18, 2 ** 22, 2 ** 26];

export interface Dialect {
  readonly delimiter: string;
  /** The number of the line at which the stream now stands. */
  readonly firstLine: number;
  /** The first rows that are not blank. */
  readonly sample: readonly SampleRow[];
}

/** Moves past the lines to skip and Excel's `sep=` line, then finds the delimiter. */
export async function findDialect(text: ByteStream, { options, warnings }: ReadContext): Promise<Dialect> {
  const declared = SEP_LINE.exec(utf8.decode(await text.peek(256)))?.[1];
  const skipped = Math.max(options.skipRows ?? 0, declared ? 1 : 0);
  await text.skipLines(skipped);
  const firstLine = skipped + 1;
  const named = options.delimiter && (DELIMITER_NAMES[options.delimiter] ?? options.delimiter);
  const given = named ?? (options.format === 'tsv' ? '\t' : declared);

  for (let attempt = 0; ; attempt++) {
    const head = await text.peek(HEAD_SIZES[attempt]);
    const isWhole = head.length < HEAD_SIZES[attempt];
    const split = (delimiter: string): Split => splitHead(head, isWhole, delimiter, firstLine, options.maxColumns);
    const { delimiter, rows, failure } = given
      ? split(given)
      : (loneColumn(options, head, split) ?? bestSplit(head, split));
    if (failure) throw failure;
    if (isWhole || rows.length >= SAMPLE_ROWS / 2 || attempt === HEAD_SIZES.length - 1) {
      if (!given && delimiter === ' ' && mayBeWords(rows, head))
        warnings.push('The lines were split at their spaces. If each line is one cell, set `delimiter` tab.');
      return { delimiter, firstLine, sample: rows };
    }
  }
}

interface Split {
  readonly delimiter: string;
  readonly rows: SampleRow[];
  /** What stopped the scanner after `rows`. */
  readonly failure?: TheoremkitError;
}

function splitHead(
  head: Uint8Array,
  isWhole: boolean,
  delimiter: string,
  firstLine: number,
  maxColumns?: number,
): Split {
  const scanner = new RowScanner(delimiter, firstLine, maxColumns);
  const rows: SampleRow[] = [];
  scanner.push(head);
  if (isWhole) scanner.end();
  try {
    let afterGap = false;
    while (rows.length < SAMPLE_ROWS && scanner.next()) {
      const isBlank = scanner.usedCount() === 0;
      const { line, hasQuotes } = scanner;
      if (!isBlank) rows.push({ line, cells: scanner.texts(), afterGap, hasQuotes, delimiter });
      afterGap = isBlank;
    }
    return { delimiter, rows };
  } catch (error) {
    if (error instanceof TheoremkitError) return { delimiter, rows, failure: error };
    throw error;
  }
}

/** Under the name of a model's only column, as in `bus route`, a line is one cell whatever it holds. */
function loneColumn({ schema }: ReadOptions, head: Uint8Array, split: (delimiter: string) => Split): Split | undefined {
  if (schema?.length !== 1) return undefined;
  const namesIt = ({ cells }: SampleRow): boolean => findName(schema[0].name, cells) !== undefined;
  const lines = split(UNUSED_DELIMITER);
  if (lines.failure || !lines.rows.slice(0, 1).some(namesIt)) return undefined;
  const best = bestSplit(head, split);
  // A split that leaves one column is kept, as its delimiter hints at the decimal mark.
  if (!best.failure && best.rows.every(({ cells }) => cells.length === 1)) return best;
  // The name may also be the title of a wider table.
  return best.rows.some((row) => row.cells.length > 1 && namesIt(row)) ? undefined : lines;
}

/** The split in which most rows agree on a number of fields above one. */
function bestSplit(head: Uint8Array, split: (delimiter: string) => Split): Split {
  const splits = DELIMITERS.filter((delimiter) => head.includes(delimiter.charCodeAt(0))).map(split);
  const [best] = splits
    .map(rate)
    .filter(({ agreement }) => agreement > 0)
    .sort((a, b) => b.agreement - a.agreement || b.weight - a.weight);
  // A title above the table is not split, but neither is the name of a lone column.
  if (best && (best.splitsFirstRow || (best.agreement >= 0.5 && best.weight > 0))) return best.split;

  const spaces = rate(split(' '));
  if (hasRowNames(spaces.split)) return spaces.split;
  if (spaces.agreement >= Math.max(0.6, best?.agreement ?? 0) && isSpacedTable(spaces)) return spaces.split;
  if (best && isColumnOfNumbers(best.split)) return split(';');
  if (best && best.agreement >= 0.3) return best.split;
  // A fault in the first row leaves nothing to rate.
  return splits.find(({ failure }) => failure?.code === 'LIMIT_EXCEEDED') ?? split(',');
}

interface Rating {
  readonly split: Split;
  readonly width: number;
  /** The share of rows that have `width` fields. */
  readonly agreement: number;
  /** Breaks ties, and is 0 if the commas may all be decimal marks. */
  readonly weight: number;
  readonly splitsFirstRow: boolean;
}

function rate(split: Split): Rating {
  const uncommented = split.rows.filter(({ cells }) => !cells[0].startsWith('#'));
  const rows = uncommented.length > 0 ? uncommented : split.rows;
  const widths = rows.map(({ cells }) => cells.length);
  const width = commonest(widths.filter((count) => count > 1)) ?? 1;
  const agreeing = width > 1 ? widths.filter((count) => count === width).length : 0;
  const agreement = agreeing / (rows.length + (split.failure ? 1 : 0) || 1);
  const mayBeDecimal = split.delimiter === ',' && rows.every(({ cells }) => splitsOnlyDigits(cells));
  const weight = split.delimiter === '\t' ? Infinity : mayBeDecimal ? 0 : width;
  return { split, width, agreement, weight, splitsFirstRow: widths[0] > 1 };
}

/** Whether each cut is between digits, and no cell is bare digits as in `1,2,3`. */
function splitsOnlyDigits(cells: readonly string[]): boolean {
  return cells.every((cell, i) => {
    if (i === 0) return true;
    return /\d/.test(cells[i - 1].slice(-1)) && /^\d/.test(cell) && (i === cells.length - 1 || /\D/.test(cell));
  });
}

/** Tells a table split by spaces from one column of names or sentences. */
function isSpacedTable({ split, width, agreement }: Rating): boolean {
  const rows = split.rows.filter(({ cells }) => cells.length === width);
  if (rows[0] !== split.rows.find(({ cells }) => !cells[0].startsWith('#'))) return false;
  const body = rows.length > 1 ? rows.slice(1) : rows;
  const isNumeric = (column: number): boolean =>
    body.filter(({ cells }) => looksNumeric(cells[column])).length > body.length / 2;
  return rows[0].cells.some((_, column) => isNumeric(column)) || (width > 2 && agreement === 1 && rows.length > 2);
}

/** As R's `write.table` writes. Above several columns of numbers, it is a table even if the header is at fault. */
function hasRowNames({ rows: [header, ...body], failure }: Split): boolean {
  if (failure || body.length === 0 || header.cells.length < 2) return false;
  return lacksRowNames(
    header,
    body,
    body.every(({ cells }) => cells.filter(looksNumeric).length > 1),
  );
}

/** Phrases of one length look like a table, unless it has quotes, aligned columns or several of numbers. */
function mayBeWords(rows: readonly SampleRow[], head: Uint8Array): boolean {
  const numbers = rows.at(-1)?.cells.filter(looksNumeric).length ?? 0;
  return numbers < 2 && !/ {2}|\t|"/.test(utf8.decode(head.subarray(0, 1024)));
}

/** One name above numbers such as `1,5`. */
function isColumnOfNumbers({ delimiter, rows }: Split): boolean {
  return delimiter === ',' && rows.every(({ cells }) => cells.length === 1 || looksNumeric(cells.join(',')));
}
