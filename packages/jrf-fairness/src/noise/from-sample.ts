import { type ColumnOption, type TableInput, TheoremkitError } from '@theoremkit/core';
import {
  asCategorical,
  checkOptions,
  checkValue,
  columnSource,
  MISSING_CODE,
  quote,
  quoteList,
  resolveColumn,
  rule,
} from '@theoremkit/core/internal';
import { checked, type Noise } from './models.js';

export interface SampleColumns {
  /** The verified values. Rows without one were not checked, and do not count. */
  truth: ColumnOption;
  /** The values as they were recorded. */
  observed: ColumnOption;
}

/**
 * The noise seen in rows whose true value was checked. The fewer they are, the wider the intervals that use it.
 * The rows must not have been picked by their recorded value.
 */
export function fromSample(data: TableInput, columns: SampleColumns): Noise {
  checkOptions(columns, { truth: rule.column, observed: rule.column });
  const source = columnSource(data);
  const [truth, observed] = (['truth', 'observed'] as const).map((option) => {
    checkValue(option, columns[option], rule.column);
    return asCategorical(resolveColumn(source, columns[option], option));
  });

  const counts = new Map<string, Map<string, number>>();
  for (let row = 0; row < source.rowCount; row++) {
    if (truth.codes[row] === MISSING_CODE || observed.codes[row] === MISSING_CODE) continue;
    const [from, to] = [truth, observed].map(({ categories, codes }) => String(categories[codes[row]]));
    const tally = counts.get(from) ?? new Map<string, number>();
    counts.set(from, tally.set(to, (tally.get(to) ?? 0) + 1));
  }

  const has = `${quote(truth.name)} has ${quoteList([...counts.keys()]) || 'no value beside a recorded one'}`;
  const unverified = [...counts.values()].flatMap((tally) => [...tally.keys()]).find((label) => !counts.has(label));
  if (unverified !== undefined || counts.size < 2) {
    const lack =
      unverified === undefined ? 'rows of at least two true values' : `rows that are truly ${quote(unverified)}`;
    throw new TheoremkitError('INVALID_DATA', `The verified sample needs ${lack}, but ${has}.`);
  }
  const rows = [...counts].map(([label, tally]) => [label, Object.fromEntries(tally)]);
  return checked({ kind: 'sample', counts: Object.fromEntries(rows) });
}
