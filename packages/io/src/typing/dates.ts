import { type OrderedColumn, TheoremkitError } from '@theoremkit/core';
import { formatDate, quote } from '@theoremkit/core/internal';
import type { ReadContext } from '../context.js';
import type { DateOrder } from '../options.js';
import { hasShortYear, parseDate } from './parse-date.js';
import { disputedWordRow, type Reading, readWords, toOrderedColumn } from './reading.js';
import type { Survey } from './survey.js';

const YEAR_FIRST = /^\s*\d{4}/;
const NAMES_BIRTH = /birth|born|(?<![a-z])dob|bday|geb(urt|oren)|naissance|nacimiento|nascita/i;
const NAMES_DEADLINE = /expir|expect|matur|due|deadline|until|retire|(?<![a-z])end/i;

export type DateReading = Reading<DateOrder>;

/** The column as dates, under each order of day and month that is worth trying. */
export function dateReadings(survey: Survey, { options }: ReadContext): DateReading[] {
  let orderMatters = false;
  const read = (order: DateOrder): DateReading[] => {
    const words = readWords(survey, (text) => {
      orderMatters ||= !YEAR_FIRST.test(text);
      return parseDate(text, order);
    });
    if (!words) return [];
    return [
      { ...words, convention: order, misfitCount: words.misfitCount + survey.numberCount, fitsNumber: () => false },
    ];
  };
  if (options.dateOrder) return read(options.dateOrder);
  const dayFirst = read('dmy');
  return [
    ...dayFirst,
    ...(orderMatters ? read('mdy') : dayFirst.map((same) => ({ ...same, convention: 'mdy' as const }))),
  ];
}

/**
 * Settles a column in which every date fits both orders, by the orders that other columns have `shown`.
 * A wrong guess would scramble the dates, so without that the column is left as text.
 */
export function chooseOrder(
  survey: Survey,
  readings: readonly DateReading[],
  shown: ReadonlySet<DateOrder>,
  warnings: string[],
): DateReading | undefined {
  const row = readings.length > 1 ? disputedWordRow(survey, readings) : -1;
  if (row < 0) return readings[0];
  if (shown.size === 1) return readings.find(({ convention }) => shown.has(convention));
  // Where dates are written with points, the day comes first.
  if (/^\s*\d+\./.test(survey.column.textAt(row))) return readings[0];
  const doubt = `Column ${quote(survey.name)} has ${survey.cite(row)}, where either the day or the month may come first.`;
  const fix = 'Set `dateOrder` to "dmy" or "mdy"';
  if (survey.schema) throw new TheoremkitError('INVALID_DATA', `${doubt} ${fix}.`);
  warnings.push(`${doubt} It was read as text. ${fix} to read it as dates.`);
  return undefined;
}

export function toDateColumn(survey: Survey, reading: DateReading, warnings: string[]): OrderedColumn {
  const { wordValues } = reading;
  const short = survey.words.filter((word) => hasShortYear(survey.column.word(word)));
  if (short.length > 0) {
    const latest = latestYear(survey.name);
    const moved = short.filter((code) => new Date(wordValues[code]).getUTCFullYear() > latest);
    for (const code of moved) {
      const date = new Date(wordValues[code]);
      wordValues[code] = date.setUTCFullYear(date.getUTCFullYear() - 100);
    }
    const code = moved[0] ?? short[0];
    warnings.push(
      `Column ${quote(survey.name)} has two-digit years, taken to be from ${latest - 99} to ${latest}: ` +
        `${survey.cite(survey.rowOfWord(code))} was read as ${formatDate(wordValues[code])}. If the year comes first, set \`dateOrder\`.`,
    );
  }
  return toOrderedColumn(survey, 'date', reading);
}

/** It goes by the name and not by the other dates, so that a date is the same in training and in prediction. */
function latestYear(name: string): number {
  if (NAMES_DEADLINE.test(name)) return 2068;
  return NAMES_BIRTH.test(name) ? new Date().getUTCFullYear() : 2049;
}
