// How a file's text is read, by the file reader and by exported code alike.

/** Spellings are listed one by one, since `Na` is sodium, `Nan` a name and `None` a common answer. */
export const MISSING_WORDS: readonly string[] = [
  ...['', '?', 'NA', 'na', 'N/A', 'N/a', 'n/a', 'N.A.', 'n.a.', '#N/A', '<NA>', 'NaT', '\\N'],
  ...['null', 'NULL', 'Null', '(null)', 'NaN', 'nan', 'NAN', '-nan'],
  ...['#DIV/0!', '#VALUE!', '#REF!', '#NAME?', '#NUM!', '#NULL!', '#SPILL!', '#CALC!'],
];

/** Equal for texts that differ only in case or spacing, full-width letters included. */
export function foldCaseAndSpacing(text: string): string {
  const narrow = /[^ -~]/.test(text)
    ? text
        .replace(/[！-～]/g, (character) => character.normalize('NFKC'))
        .replace(/[\u200b\ufeff]/g, '')
        .normalize()
    : text;
  return narrow
    .trim()
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .toLowerCase();
}
