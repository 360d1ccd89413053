import { TheoremkitError } from '../errors.js';
import { isList, isRecord, type OptionRule } from '../options.js';
import { quote } from '../text.js';
import type { ColumnSchema } from './column.js';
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
