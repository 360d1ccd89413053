import type { OrderedColumn } from '@theoremkit/core';
import { labelToNumber, quote } from '@theoremkit/core/internal';
import { COMMA_STYLE, DECIMALS, EMPTY, STYLE, TYPED, WORD } from '../cells/plain-number.js';
import type { ReadContext } from '../context.js';
import type { DecimalMark } from '../options.js';
import { describeNumber } from './parse-number.js';
import { disputedWordRow, type Reading, readWords, toOrderedColumn } from './reading.js';
import type { Survey } from './survey.js';

const MARK_NAMES = { '.': 'point', ',': 'comma' };
/** The years 1955 to 2064, counted in days as spreadsheets do. */
const SERIAL_DATES = [20_000, 60_000];

export interface NumberReading extends Reading<DecimalMark> {
  /** Some cell has leading zeros or too many digits. */
  readonly hasCodes: boolean;
  /** A word whose value is not plain to see, such as `12%` or `(5)`. */
  readonly notable: number | undefined;
  /** Some plain number has the other mark, which must then separate thousands. */
  readonly regroups: boolean;
}

/** The column as numbers, under each decimal mark that is worth trying. */
export function numberReadings(survey: Survey, { options }: ReadContext): NumberReading[] {
  const marks: DecimalMark[] = options.decimal ? [options.decimal] : ['.', ','];
  const plain = tallyMarks(survey);
  return marks.flatMap((mark) => {
    const other = plain[mark === '.' ? ',' : '.'];
    let unit: string | undefined;
    let hasCodes = false;
    let notableText: string | undefined;
    const words = readWords(survey, (text) => {
      const number = describeNumber(text, mark);
      if (!number) return NaN;
      unit ||= number.unit;
      if (number.unit !== '' && number.unit !== unit) return NaN;
      hasCodes ||= number.isCode;
      if (number.isAccounting || number.unit === '%') notableText ??= text;
      return number.value;
    });
    if (!words) return [];
    return {
      convention: mark,
      wordValues: words.wordValues,
      misfitCount: words.misfitCount + other.certain,
      fitsNumber: (form: number, value: number) => (markOf(form) ?? mark) === mark || couldBeGrouped(form, value),
      hasCodes,
      notable:
        notableText === undefined ? undefined : survey.words.find((code) => survey.column.word(code) === notableText),
      regroups: other.open > 0,
    };
  });
}

/**
 * Settles a column in which numbers such as 1,234 fit either mark: by the marks that
 * other columns have `shown`, or else by the delimiter. A guess is reported.
 */
export function chooseMark(
  survey: Survey,
  readings: readonly NumberReading[],
  shown: ReadonlySet<DecimalMark>,
  delimiter: string | undefined,
  warnings: string[],
): NumberReading {
  if (readings.length === 1) return readings[0];
  const [point, comma] = readings;
  const hasPlain = point.regroups || comma.regroups;
  const row = hasPlain ? survey.findRow((form) => markOf(form) !== undefined) : disputedWordRow(survey, readings);
  if (row < 0) return point;

  const text = survey.column.textAt(row);
  const isShown = shown.size === 1;
  const prefersComma = isShown ? shown.has(',') : delimiter === ';' && text.includes(',');
  const isSafe = prefersComma
    ? isShown && delimiter === ';'
    : isShown || (!text.includes(',') && delimiter !== ';' && shown.size === 0);
  const chosen = prefersComma ? comma : point;
  if (!isSafe) {
    warnings.push(
      `Column ${quote(survey.name)} has ${survey.cite(row)}, which was read with a decimal ${MARK_NAMES[chosen.convention]}, ` +
        `as ${describeNumber(text, chosen.convention)?.value}. If that is wrong, set \`decimal\`.`,
    );
  }
  return chosen;
}

export function toNumericColumn(
  survey: Survey,
  reading: NumberReading,
  { options, warnings }: ReadContext,
): OrderedColumn {
  const { name, column } = survey;
  if (reading.notable !== undefined) {
    const value = reading.wordValues[reading.notable];
    warnings.push(
      `Column ${quote(name)} has ${survey.cite(survey.rowOfWord(reading.notable))}, which was read as ${value}.`,
    );
  }
  if (reading.regroups) {
    for (let row = 0; row < column.length; row++) {
      const mark = markOf(column.forms[row]);
      if (mark && mark !== reading.convention) column.values[row] = Math.round(1000 * column.values[row]);
    }
  }
  const typed = toOrderedColumn(survey, 'numeric', reading);
  for (const code of (options.missing ?? []).map(labelToNumber).filter(Number.isFinite)) {
    for (let row = 0; row < column.length; row++) if (typed.values[row] === code) typed.values[row] = NaN;
  }
  if (!survey.schema && survey.valueCount > 0 && looksLikeSerialDates(typed)) {
    warnings.push(`Column ${quote(name)} may hold dates as a spreadsheet's day numbers. It was read as numbers.`);
  }
  return typed;
}

function looksLikeSerialDates({ name, values }: OrderedColumn): boolean {
  const [earliest, latest] = SERIAL_DATES;
  return /(^|[^a-z])(date|DATE)|Date/.test(name) && !values.some((value) => value < earliest || value > latest);
}

/** The mark in a plain number's text, if it has one. */
function markOf(form: number): DecimalMark | undefined {
  if (form === WORD || form === EMPTY || form & TYPED || (form & DECIMALS) === 0) return undefined;
  return (form & STYLE) === COMMA_STYLE ? ',' : '.';
}

/** Whether a plain number is written like 1.234 or 123,456. */
function couldBeGrouped(form: number, value: number): boolean {
  return (form & ~COMMA_STYLE) === 3 && Math.abs(value) >= 1 && Math.abs(value) < 1000;
}

/** For each mark, how many plain numbers have it for `certain` as their decimal mark, and how many leave that `open`. */
function tallyMarks({ column, numberCount }: Survey): Record<DecimalMark, { certain: number; open: number }> {
  const point = { certain: 0, open: 0 };
  const comma = { certain: 0, open: 0 };
  const { forms, values, length } = column;
  for (let row = 0; numberCount > 0 && row < length; row++) {
    if (forms[row] === 0) continue;
    const mark = markOf(forms[row]);
    if (mark === undefined) continue;
    const tally = mark === '.' ? point : comma;
    if (couldBeGrouped(forms[row], values[row])) tally.open++;
    else tally.certain++;
  }
  return { '.': point, ',': comma };
}
