// Text that can be read as numbers, but may be something else.

import { quote } from '@theoremkit/core/internal';
import { Form } from '../cells/plain-number.js';
import type { Survey } from './survey.js';

/** A column with more different decimals than this holds quantities. */
const MOST_CODES = 200;
/** A question seldom has more answers to tick. */
const MOST_ANSWERS = 20;

export const IP_ADDRESS = /^(25[0-5]|2[0-4]\d|1?\d?\d)(\.(25[0-5]|2[0-4]\d|1?\d?\d)){3}$/;

/** Two cells such as `1.1` and `1.10`, for a message, if the column has any. */
export function twinSpellings(survey: Survey): string | undefined {
  const { forms, values, length } = survey.column;
  const rowOf = new Map<number, number>();
  for (let row = 0; row < length && rowOf.size <= MOST_CODES; row++) {
    if (forms[row] === Form.Integer || (forms[row] & ~Form.Comma) >= Form.Word) continue;
    const first = rowOf.get(values[row]);
    if (first === undefined) rowOf.set(values[row], row);
    else if (forms[first] !== forms[row] && (forms[first] ^ forms[row]) <= Form.DecimalBits)
      return `${survey.cite(first)} and ${survey.cite(row)}`;
  }
  return undefined;
}

/** Whether numbers with commas may be the answers that were ticked, as in `2` and `1,3`: small, rising, not all halves. */
export function looksLikeLists(survey: Survey): boolean {
  const { forms, length } = survey.column;
  const seconds = new Set<number>();
  for (let row = 0; row < length; row++) {
    if ((forms[row] & Form.StyleBits) !== Form.Comma) continue;
    const [first, second] = survey.column.textAt(row).split(',');
    if (second[0] === '0' || !(Number(first) > 0 && Number(first) <= Number(second))) return false;
    seconds.add(Number(second));
  }
  const hasLoneAnswer =
    survey.findRow((form, value) => form === Form.Integer || (form >= Form.Typed && Number.isInteger(value))) >= 0;
  return (
    hasLoneAnswer && Math.max(...[...seconds].slice(0, MOST_ANSWERS + 1)) <= MOST_ANSWERS && [...seconds].join() !== '5'
  );
}

export function listWarning(survey: Survey, isText: boolean): string {
  const cell = survey.cite(survey.findRow((form) => (form & Form.StyleBits) === Form.Comma));
  const choice = isText
    ? 'so it was read as text. If the comma is a decimal mark, set `decimal`'
    : 'but was read as a number. To keep it as text, name the column in `categorical`';
  return `Column ${quote(survey.name)} has ${cell}, which may be a list, ${choice}.`;
}
