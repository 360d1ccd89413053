import { isRecord } from '../options.js';
import { damaged } from '../stored.js';
import type { Label } from '../table/column.js';
import { type Predicate, type Range, range } from './predicate.js';

const LATEST_DATE_MS = 8.64e15;

/** A checked copy of the stored predicate at `path`. */
export function predicateFromJson(stored: unknown, path: string): Predicate {
  if (!isRecord(stored)) throw damaged(path, 'a predicate', stored);
  const { column, kind, missing, negated } = stored;
  if (typeof column !== 'string') throw damaged(`${path}.column`, 'a column name', column);
  if (typeof missing !== 'boolean') throw damaged(`${path}.missing`, 'true or false', missing);
  if (kind === 'numeric' || kind === 'date') {
    const largest = kind === 'date' ? LATEST_DATE_MS : Number.MAX_VALUE;
    return { column, kind, ranges: rangesFromJson(stored.ranges, largest, `${path}.ranges`), missing };
  }
  if (kind !== 'categorical') throw damaged(`${path}.kind`, '"numeric", "date" or "categorical"', kind);
  if (typeof negated !== 'boolean') throw damaged(`${path}.negated`, 'true or false', negated);
  return { column, kind, values: labelsFromJson(stored.values, `${path}.values`), negated, missing };
}

/** A checked copy of the stored list of distinct labels at `path`. */
export function labelsFromJson(stored: unknown, path: string): Label[] {
  const isLabel = (label: unknown): boolean =>
    (typeof label === 'string' && label !== '') || typeof label === 'boolean' || Number.isFinite(label);
  if (Array.isArray(stored) && stored.every(isLabel) && new Set(stored).size === stored.length) return [...stored];
  throw damaged(path, 'a list of distinct labels');
}

function rangesFromJson(stored: unknown, largest: number, path: string): Range[] {
  if (!Array.isArray(stored)) throw damaged(path, 'a list of ranges', stored);
  const isEnd = (end: unknown): boolean => end === undefined || (typeof end === 'number' && Math.abs(end) <= largest);
  let previous = -Infinity;
  return stored.map((item: unknown, i) => {
    if (!isRecord(item) || !isEnd(item.from) || !isEnd(item.below)) throw damaged(`${path}[${i}]`, 'a range');
    const { from = -Infinity, below = Infinity } = item as Range;
    if (from < previous || below <= from) throw damaged(path, 'ascending and disjoint');
    previous = below;
    return range(from, below);
  });
}
