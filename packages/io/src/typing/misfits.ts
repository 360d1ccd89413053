import { TheoremkitError } from '@theoremkit/core';
import { quote, quoteList } from '@theoremkit/core/internal';
import { looksLikeDate } from './parse-date.js';
import { looksNumeric } from './parse-number.js';
import { misfitRows, type Reading } from './reading.js';
import type { Survey } from './survey.js';

const NOUNS = { numeric: 'numbers', date: 'dates' };

/** A column that would be numbers or dates but for some of its cells. */
export interface NearMiss {
  readonly survey: Survey;
  readonly kind: 'numeric' | 'date';
  readonly reading: Reading<unknown>;
}

export function misfitError({ survey, kind, reading }: NearMiss): TheoremkitError {
  const [row] = misfitRows(survey, reading);
  const message = `Column ${quote(survey.name)} must hold ${NOUNS[kind]}, but has ${survey.cite(row)}.`;
  return new TheoremkitError('INVALID_DATA', `${message} ${advice(kind, survey.column.textAt(row))}`);
}

/** One warning for all the columns that the same words keep from being numbers or dates. */
export function misfitWarnings(misses: readonly NearMiss[]): string[] {
  const groups = new Map<string, { first: NearMiss; rows: number[]; names: string[] }>();
  for (const miss of misses) {
    const rows = misfitRows(miss.survey, miss.reading);
    const key = JSON.stringify([miss.kind, rows.map((row) => miss.survey.column.textAt(row))]);
    const group = groups.get(key) ?? { first: miss, rows, names: [] };
    groups.set(key, group);
    group.names.push(miss.survey.name);
  }
  return [...groups.values()].map(({ first: { survey, kind }, rows, names }) => {
    const cells = rows.map((row) => survey.cite(row)).join(', ');
    const others = names.length > 1 ? ` The same goes for ${quoteList(names.slice(1))}.` : '';
    const fix = advice(kind, survey.column.textAt(rows[0]));
    return `Column ${quote(survey.name)} holds ${NOUNS[kind]} but also ${cells}, so it was read as text.${others} ${fix}`;
  });
}

function advice(kind: NearMiss['kind'], text: string): string {
  if (kind === 'numeric' && looksNumeric(text))
    return 'Write all its numbers with one unit and one decimal mark, and check `decimal`.';
  if (kind === 'date' && looksLikeDate(text)) return 'Write all its dates in one order, and check `dateOrder`.';
  return `If ${quote(text)} marks a gap, add it to \`missing\`.`;
}
