import type { ColumnSchema } from '@theoremkit/core';
import { isRecord, type OptionRules, rule } from '@theoremkit/core/internal/options';

export type Format = 'csv' | 'tsv' | 'json' | 'jsonl' | 'xlsx' | 'parquet' | 'libsvm';
export type DecimalMark = '.' | ',';
export type DateOrder = 'dmy' | 'mdy' | 'ymd';

/** How a file wrote its numbers and dates. It is plain data, which can be saved with a model. */
export interface Conventions {
  /** Those that were given, or else those of most columns. Absent if the file has only plain numbers or ISO dates. */
  readonly decimal?: DecimalMark;
  readonly dateOrder?: DateOrder;
  /** The columns that are not plain, or that differ from the others. */
  readonly columns: readonly ColumnConvention[];
}

export interface ColumnConvention {
  readonly name: string;
  /** Absent if no cell shows it, as in `$12` or `2024/01/31`. */
  readonly decimal?: DecimalMark;
  readonly dateOrder?: DateOrder;
  /** With `decimal`: whether the other mark separated thousands. */
  readonly thousands?: boolean;
  /** Some cell has a rarer form, such as a month's name, a two-digit year, a 12-hour time or brackets. */
  readonly irregular?: boolean;
}

export interface ReadOptions {
  /** Default: recognised from the content. Gzip is always recognised. */
  format?: Format;
  /**
   * Whether the first row names the columns; `false` names them `c1`, `c2`, …. Default: it does, with a warning if it
   * looks like data. A header that is one cell short is taken to lack a name for the rows' labels if this is `true`, if
   * it has tabs or R's quotes, or if the labels count the rows. Numbers are then left out, and names become `c1`.
   * Otherwise it is an error, since a stray delimiter looks the same.
   */
  header?: boolean;
  /**
   * How many rows the header has, with the labels or units below the names. Where several columns have one name, the
   * two rows are joined: `Which do you own? - Bike`. Default: recognised, with a warning.
   */
  headerRows?: number;
  /**
   * More words or numbers that mean a missing value, beside an empty cell and the usual spellings of `NA`, `N/A`,
   * `null`, `?` and the like. Among two-letter codes or beside `EMEA`, `APAC` or `LATAM`, `NA` is kept as a code, with a
   * warning. Among other words, `NA` and `Null` are missing with a warning, unless the column is yes or no, or the file
   * has the same word among numbers. Spreadsheet errors are missing with a warning.
   */
  missing?: readonly string[];
  /**
   * Columns of codes. Each keeps its text as written, so `1.1` and `1.10`, or `a` and `A`, are two categories.
   * `NA` among words is one too. Codes are numbers only if that loses nothing, or if all end in pandas' `.0`.
   * A name that the file lacks is passed over.
   */
  categorical?: readonly string[];
  /** Keeps categories apart that differ only in case or spacing. Default: `false`, which merges them with a warning. */
  exactText?: boolean;
  /**
   * One character, `'tab'`, or `'space'` for runs of spaces. Default: comma, semicolon, tab, bar or spaces, whichever
   * fits. Lines with the same number of words are split at their spaces, with a warning if they may be one column of
   * phrases. A lone column of numbers with unquoted commas is read as if among semicolons.
   */
  delimiter?: string;
  /** The decimal mark; the other of the two may separate thousands. Default: whichever the file's numbers show. */
  decimal?: DecimalMark;
  /**
   * How to read a date such as 01/02/2024. Default: whichever order the file's dates show. A two-digit year is from
   * 1950 to 2049; not after this year under a name such as `born`; and from 1969 to 2068 under `due` or `expiry`.
   */
  dateOrder?: DateOrder;
  /**
   * Those of an earlier result, such as a model's training file. They settle cells such as `1.559` and `05/04/2011`,
   * unless this file plainly has other conventions. `decimal` and `dateOrder` override them.
   */
  conventions?: Conventions;
  /** A workbook's sheet, by name or by position from 1. Default: the first that holds a table. */
  sheet?: string | number;
  /** Any name that `TextDecoder` knows. A byte-order mark overrides it. Default: UTF-8. */
  encoding?: string;
  /**
   * How many lines stand above the table, blank ones included. Even 0 turns off the search for titles and labels.
   * Not for JSON objects or Parquet. Default: title lines are recognised.
   */
  skipRows?: number;
  /** The most columns that delimited text may have, up to 100,000. Default: 10,000. */
  maxColumns?: number;
  /**
   * A model's columns. A column whose name matches, ignoring case when that is unambiguous, is read as that kind.
   *
   * - Text that looks numeric stays text, codes match numeric categories, and an empty column takes the kind.
   * - A category in another case or spacing becomes the model's, with a warning, unless `exactText` is set.
   * - A cell that does not fit a numeric or date column is an error with its line.
   * - Under the name of a model's only column, each line is one cell, whatever commas or spaces it holds.
   * - A JSON object with a single value for each of the model's columns is one row, unless it wraps such rows.
   * - A LIBSVM file gets zeros for the model's features that it never uses.
   */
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

const MARK_RULE = rule.oneOf('.', ',');
const ORDER_RULE = rule.oneOf('dmy', 'mdy', 'ymd');

function isConventions(value: unknown): boolean {
  const isValid = ({ decimal = '.', dateOrder = 'dmy' }: Record<string, unknown>): boolean =>
    MARK_RULE.accepts(decimal) && ORDER_RULE.accepts(dateOrder);
  const isColumn = (own: unknown): boolean => isRecord(own) && typeof own.name === 'string' && isValid(own);
  return isRecord(value) && isValid(value) && Array.isArray(value.columns) && value.columns.every(isColumn);
}

function isEncoding(value: unknown): boolean {
  try {
    return typeof value === 'string' && Boolean(new TextDecoder(value));
  } catch {
    return false;
  }
}

const FORMATS: readonly Format[] = ['csv', 'tsv', 'json', 'jsonl', 'xlsx', 'parquet', 'libsvm'];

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
  decimal: MARK_RULE,
  dateOrder: ORDER_RULE,
  conventions: { expected: 'the conventions of an earlier result', accepts: isConventions },
  sheet: rule.either(rule.text, rule.integer(1)),
  encoding: { expected: 'the name of an encoding, such as "utf-8" or "shift_jis"', accepts: isEncoding },
  skipRows: rule.integer(0),
  maxColumns: rule.integer(1, 100_000),
  schema: {
    expected: 'an array of columns, each with a name and a kind',
    accepts: (value) => Array.isArray(value) && value.every(isColumnSchema),
  },
  keepText: rule.boolean,
  mapField: rule.callback,
};
