// Rows of attempts, reduced to one share for each item, so that repeating attempts never narrows an interval.

import { type ColumnOption, type Label, type Positive, TheoremkitError } from '@theoremkit/core';
import { type OptionRules, rule } from '@theoremkit/core/internal/options';
import { type ColumnSource, MISSING_CODE, POSITIVE_RULE, resolveColumn } from '@theoremkit/core/internal/table';
import { columnFor, type Names, readNames, required } from '../results/columns.js';
import { readOutcomes } from '../results/scores.js';

export interface EventOptions {
  /** Whether the event happened, or a share of it from 0 to 1. Default: `score`, `outcome`, `passed` or `correct`. */
  outcome?: ColumnOption;
  /** The outcome that is the event. Default: 1, true or yes. */
  positive?: Positive;
  /** Rows that share it are attempts at one item. Default: the column `item`. Without one, each row is an item. */
  item?: ColumnOption;
  /** Default: 0.95. */
  confidence?: number;
}

export const EVENT_RULES: OptionRules<EventOptions> = {
  outcome: rule.column,
  positive: POSITIVE_RULE,
  item: rule.column,
  confidence: rule.confidence,
};

export interface EventSummary {
  /** What was counted, such as `passed` or `verdict = unsafe`. */
  readonly event: string;
  readonly confidence: number;
  readonly rows: number;
  /** Those that lack a value that the analysis needs. */
  readonly excludedRows: number;
  readonly warnings: readonly string[];
}

export interface Events {
  /** By row: from 0 to 1, or NaN. */
  readonly values: Float64Array;
  /** By row: a code, or −1. */
  readonly items: Int32Array;
  readonly confidence: number;
  /** For a result that used this many rows. */
  summary(rows: number, warnings?: readonly string[]): EventSummary;
}

export function readEvents(source: ColumnSource, options: EventOptions): Events {
  const { positive, confidence = 0.95 } = options;
  if (source.rowCount === 0) throw noRows();
  const column = resolveColumn(
    source,
    required('outcome', columnFor('score', options.outcome, source), source),
    'outcome',
  );
  const { values, warnings } = readOutcomes(column, positive);
  const event = positive === undefined ? column.name : `${column.name} = ${[positive].flat().join(' or ')}`;
  const { codes, doubts } = readItems(source, options.item);
  return {
    values,
    items: codes,
    confidence,
    summary: (rows, more = []) => ({
      event,
      confidence,
      rows,
      excludedRows: source.rowCount - rows,
      warnings: [...warnings, ...doubts, ...more],
    }),
  };
}

export function readItems(
  source: ColumnSource,
  item: ColumnOption | undefined,
): { codes: Int32Array; doubts: string[] } {
  const column = columnFor('item', item, source);
  if (column !== undefined) return { codes: readNames(source, column, 'item').codes, doubts: [] };
  return {
    codes: new Int32Array(source.rowCount).map((_, row) => row),
    doubts: [
      'Each row was taken for an item of its own. If rows repeat an item, the intervals are too narrow: give `item`.',
    ],
  };
}

/** One item's attempts in one group. */
export interface Tally {
  events: number;
  attempts: number;
}

export interface Group {
  readonly code: number;
  /** By the item's code. */
  readonly tallies: Map<number, Tally>;
}

/** The groups that have rows, in the order of their codes. Rows without a group, an item or a value are left out. */
export function tallyGroups(
  { values, items }: Pick<Events, 'values' | 'items'>,
  codes: ArrayLike<number>,
): { groups: Group[]; rows: number } {
  const groups = new Map<number, Map<number, Tally>>();
  let rows = 0;
  for (let row = 0; row < values.length; row++) {
    if (codes[row] === MISSING_CODE || items[row] === MISSING_CODE || Number.isNaN(values[row])) continue;
    let tallies = groups.get(codes[row]);
    if (!tallies) {
      tallies = new Map();
      groups.set(codes[row], tallies);
    }
    const tally = tallies.get(items[row]);
    if (tally) {
      tally.events += values[row];
      tally.attempts++;
    } else tallies.set(items[row], { events: values[row], attempts: 1 });
    rows++;
  }
  if (rows === 0) throw noRows();
  return { groups: Array.from(groups, ([code, tallies]) => ({ code, tallies })).sort((a, b) => a.code - b.code), rows };
}

export function shareOf({ events, attempts }: Tally): number {
  return events / attempts;
}

export function sharesOf({ tallies }: Pick<Group, 'tallies'>): number[] {
  return Array.from(tallies.values(), shareOf);
}

/** The same names, with the missing one as a group of its own, called `null`. */
export function withMissingGroup({ codes, labels }: Names): { codes: Int32Array; labels: (Label | null)[] } {
  return { codes: codes.map((code) => (code === MISSING_CODE ? labels.length : code)), labels: [...labels, null] };
}

export function noRows(): TheoremkitError {
  return new TheoremkitError('INVALID_DATA', 'No row has all the values that this analysis needs.');
}
