import { type Column, type Label, MISSING_CODE } from '../table/column.js';

/** The values with `from ≤ x < below`. An end that is left out is open. */
export interface Range {
  readonly from?: number;
  readonly below?: number;
}

/** Holds for a number or date in any of `ranges`, which are ascending and disjoint. */
export interface RangePredicate {
  readonly column: string;
  readonly kind: 'numeric' | 'date';
  readonly ranges: readonly Range[];
  /** Whether it holds for a missing value. */
  readonly missing: boolean;
}

/** Holds for the categories in `values` or, if `negated`, for every category but those. */
export interface CategoryPredicate {
  readonly column: string;
  readonly kind: 'categorical';
  readonly values: readonly Label[];
  readonly negated: boolean;
  /** Whether it holds for a missing value. */
  readonly missing: boolean;
}

/** A condition on one column. It is plain data, and survives JSON. */
export type Predicate = RangePredicate | CategoryPredicate;

/** A test of `predicate` on the rows of `column`, which must be of the predicate's kind. */
export function rowTest(predicate: Predicate, column: Column): (row: number) => boolean {
  const { missing } = predicate;
  if (predicate.kind === 'categorical' && column.kind === 'categorical') {
    const listed = new Set(predicate.values);
    const holds = column.categories.map((label) => listed.has(label) !== predicate.negated);
    const { codes } = column;
    return (row) => (codes[row] === MISSING_CODE ? missing : holds[codes[row]]);
  }
  if (predicate.kind !== 'categorical' && column.kind !== 'categorical') {
    // NaN stands for an open end: it fails every comparison, even with an infinite value.
    const ends = Float64Array.from(predicate.ranges.flatMap(({ from = NaN, below = NaN }) => [from, below]));
    const { values } = column;
    return (row) => {
      const value = values[row];
      if (Number.isNaN(value)) return missing;
      for (let i = 0; i < ends.length; i += 2) if (!(value < ends[i] || value >= ends[i + 1])) return true;
      return false;
    };
  }
  throw new TypeError(`A ${predicate.kind} predicate cannot test a ${column.kind} column.`);
}

/** The same conjunction with one predicate for each column, in order of first mention. */
export function simplify(predicates: readonly Predicate[]): Predicate[] {
  const byColumn = new Map<string, Predicate>();
  for (const predicate of predicates) {
    const earlier = byColumn.get(predicate.column);
    byColumn.set(predicate.column, earlier ? intersect(earlier, predicate) : predicate);
  }
  return [...byColumn.values()];
}

function intersect(a: Predicate, b: Predicate): Predicate {
  const missing = a.missing && b.missing;
  if (a.kind === 'categorical' && b.kind === 'categorical') {
    if (a.negated && b.negated) return { ...a, values: [...new Set([...a.values, ...b.values])], missing };
    const [listing, other] = a.negated ? [b, a] : [a, b];
    const values = listing.values.filter((label) => other.values.includes(label) !== other.negated);
    return { ...listing, values, missing };
  }
  if (a.kind !== 'categorical' && b.kind !== 'categorical') {
    return { ...a, ranges: a.ranges.flatMap((first) => b.ranges.flatMap((second) => overlap(first, second))), missing };
  }
  throw new TypeError(`Column ${a.column} cannot be both ${a.kind} and ${b.kind}.`);
}

function overlap(a: Range, b: Range): Range[] {
  const from = Math.max(a.from ?? -Infinity, b.from ?? -Infinity);
  const below = Math.min(a.below ?? Infinity, b.below ?? Infinity);
  return from < below ? [range(from, below)] : [];
}

/** The range between two ends, where an infinite end is open. */
export function range(from: number, below: number): Range {
  return { ...(from > -Infinity && { from }), ...(below < Infinity && { below }) };
}

/** Whether a predicate holds for all values that are not missing, for none of them, or for some. */
export function coverage(predicate: Predicate): 'all' | 'none' | 'some' {
  if (predicate.kind === 'categorical') {
    if (predicate.values.length > 0) return 'some';
    return predicate.negated ? 'all' : 'none';
  }
  if (predicate.ranges.length === 0) return 'none';
  const [{ from, below }] = predicate.ranges;
  return from === undefined && below === undefined ? 'all' : 'some';
}
