import { TheoremkitError } from '../errors.js';
import { isList, isRecord, type OptionRule } from '../options.js';
import { quote } from '../text.js';
import type { ColumnSchema, OrderedColumn } from './column.js';
import { DAY_MS } from './dates.js';
import { requireName } from './names.js';

/** Cut points for columns of numbers or dates, by name. */
export type Cuts = { readonly [column: string]: ArrayLike<number | Date> };

export const CUTS_RULE: OptionRule = { expected: 'an object of cut points by column name', accepts: isRecord };

/** The caller's cuts by column name, checked and in ascending order. */
export function resolveCuts(
  cuts: Cuts | undefined,
  columns: readonly ColumnSchema[],
  mostBins: number,
): Map<string, number[]> {
  const names = columns.map(({ name }) => name);
  const resolved = new Map<string, number[]>();
  for (const [typed, points] of Object.entries(cuts ?? {})) {
    const name = requireName(typed, names, 'cuts');
    const refuse = (problem: string): TheoremkitError =>
      new TheoremkitError('INVALID_OPTION', `\`cuts\` for ${quote(name)} ${problem}.`);
    if (columns[names.indexOf(name)].kind === 'categorical') throw refuse('cannot apply, as it is categorical');
    if (!isList(points)) throw refuse(`must be an array, got ${quote(points)}`);
    const numbers = Array.from(points, (point) => (point instanceof Date ? point.getTime() : point));
    const bad = numbers.findIndex((point) => !Number.isFinite(point));
    if (bad >= 0) throw refuse(`must be finite numbers or dates, got ${quote(numbers[bad])}`);
    const distinct = [...new Set(numbers)].sort((a, b) => a - b);
    if (distinct.length >= mostBins) throw refuse(`can be at most ${mostBins - 1}, got ${distinct.length}`);
    resolved.set(name, distinct);
  }
  return resolved;
}

const TIME_UNITS = [DAY_MS, 3_600_000, 60_000, 1000, 1];
const MOST_DIGITS = 17;

/**
 * A cut with `below < cut ≤ above` that has no more digits than that takes, and otherwise lies near the midpoint.
 * The ends are as `distinctValues` gives them.
 */
export function roundestCut(below: number, above: number, kind: OrderedColumn['kind']): number {
  // Next to an infinity the midpoint is astronomical, so stay near the finite neighbour.
  const [isLeast, isMost] = [below === -Number.MAX_VALUE, above === Number.MAX_VALUE];
  if (isLeast && isMost) return 0;
  const low = isLeast ? Math.max(below, above - Math.max(1, Math.abs(above))) : below;
  const high = isMost ? Math.min(above, below + Math.max(1, Math.abs(below))) : above;
  const hasWhole = Math.floor(high) > low;
  const round = (value: number, step: number): number => {
    if (kind === 'date') return Math.round(value / TIME_UNITS[step]) * TIME_UNITS[step];
    const short = Number(value.toPrecision(step + 1));
    return hasWhole ? Math.round(short) : short;
  };
  for (let step = 0; step < (kind === 'date' ? TIME_UNITS.length : MOST_DIGITS); step++) {
    const cut = [round(low / 2 + high / 2, step), round(high, step)].find((cut) => low < cut && cut <= high);
    if (cut !== undefined) return cut + 0;
  }
  return high;
}
