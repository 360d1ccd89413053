import type { ReadOptions } from '../options.js';

// Spellings are listed one by one, since `Na` is sodium, `Nan` a name and `None` a common answer.
const MISSING_WORDS = ['', '?', 'NA', 'na', 'N/A', 'N/a', 'n/a', 'N.A.', 'n.a.', '#N/A', '<NA>', 'NaT', '\\N'];
const MISSING_VALUES = ['null', 'NULL', 'Null', '(null)', 'NaN', 'nan', 'NAN', '-nan'];

/** These may also be North America, Namibia or a surname. */
export const DOUBTFUL_WORDS = ['NA', 'Null'];

export const SPREADSHEET_ERROR = /^#(DIV\/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!)$/;

/** Says whether trimmed text stands for a missing value. */
export function missingTest({ missing = [] }: ReadOptions): (text: string) => boolean {
  const words = new Set([...MISSING_WORDS, ...MISSING_VALUES, ...missing.map((word) => word.trim())]);
  return (text) => words.has(text) || SPREADSHEET_ERROR.test(text);
}
