import type { ColumnSchema } from '@theoremkit/core';
import { isRecord, type OptionRules, rule } from '@theoremkit/core/internal';

const FORMATS = ['csv', 'tsv', 'json', 'jsonl', 'xlsx', 'parquet', 'libsvm'] as const;

export type Format = (typeof FORMATS)[number];
export type DecimalMark = '.' | ',';
export type DateOrder = 'dmy' | 'mdy' | 'ymd';

export interface ReadOptions {
  /** Default: recognised from the content. Gzip is always recognised. */
  format?: Format;
  /** Whether the first row names the columns; `false` names them `c1`, `c2`, …. Default: it does, with a warning if it looks like data. */
  header?: boolean;
  /** How many rows the header has, with the labels or units below the names. Default: recognised. */
  headerRows?: number;
  /** More words that mean a missing value, beside an empty cell, `NA`, `N/A`, `null`, `?` and the like. */
  missing?: readonly string[];
  /**
   * Columns of codes. Each keeps its text as written, so `1.1` and `1.10`, or `a` and `A`, are two categories.
   * Codes that lose nothing as numbers are numbers. A name that the file lacks is passed over.
   */
  categorical?: readonly string[];
  /** Keeps categories apart that differ only in case or spacing. Default: `false`, which merges them with a warning. */
  exactText?: boolean;
  /** One character, `'tab'`, or `'space'` for runs of spaces. Default: comma, semicolon, tab, bar or spaces, whichever fits. */
  delimiter?: string;
  /** The decimal mark; the other of the two may separate thousands. Default: whichever the file's numbers show. */
  decimal?: DecimalMark;
  /** How to read a date such as 01/02/2024. Default: whichever order the file's dates show. */
  dateOrder?: DateOrder;
  /** A workbook's sheet, by name or by position from 1. Default: the first that holds a table. */
  sheet?: string | number;
  /** Any name that `TextDecoder` knows. A byte-order mark overrides it. Default: UTF-8. */
  encoding?: string;
  /** How many lines stand above the table, blank ones included. Default: title lines are recognised. */
  skipRows?: number;
  /** A model's columns. A column of the file with one of these names is read as that kind. */
  schema?: readonly ColumnSchema[];
  /** Also returns `text`, the cells as they were written. Default: `false`. */
  keepText?: boolean;
  /**
   * For rows that are JSON objects: gets each field as it is read, and returns what to store, or `undefined` to drop it.
   * Memory then follows what is stored. A nested field has a name such as `address.city`.
   */
  mapField?: (name: string, value: unknown) => unknown;
}

function isColumnSchema(value: unknown): boolean {
  return (
    isRecord(value) &&
    typeof value.name === 'string' &&
    rule.oneOf('numeric', 'date', 'categorical').accepts(value.kind) &&
    (value.categories === undefined || Array.isArray(value.categories))
  );
}

function isEncoding(value: unknown): boolean {
  try {
    return typeof value === 'string' && Boolean(new TextDecoder(value));
  } catch {
    return false;
  }
}

export const READ_RULES: OptionRules<ReadOptions> = {
  format: rule.oneOf(...FORMATS),
  header: rule.boolean,
  headerRows: rule.integer(1),
  missing: rule.texts,
  categorical: rule.texts,
  exactText: rule.boolean,
  delimiter: {
    expected: 'one ASCII character other than a double quote, or "tab" or "space"',
    accepts: (value) => typeof value === 'string' && /^([^"\r\n\P{ASCII}]|\\t|tab|space)$/u.test(value),
  },
  decimal: rule.oneOf('.', ','),
  dateOrder: rule.oneOf('dmy', 'mdy', 'ymd'),
  sheet: rule.either(rule.text, rule.integer(1)),
  encoding: { expected: 'the name of an encoding, such as "utf-8" or "shift_jis"', accepts: isEncoding },
  skipRows: rule.integer(0),
  schema: {
    expected: 'an array of columns, each with a name and a kind',
    accepts: (value) => Array.isArray(value) && value.every(isColumnSchema),
  },
  keepText: rule.boolean,
  mapField: rule.callback,
};
