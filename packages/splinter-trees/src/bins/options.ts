import { type Column, type ColumnOption, TheoremkitError, type TrainingColumns } from '@theoremkit/core';
import {
  isList,
  isRecord,
  type OptionRules,
  quote,
  requireName,
  rule,
  TRAINING_COLUMN_RULES,
} from '@theoremkit/core/internal';
import { MOST_BINS } from './feature.js';

/** Which columns to learn from, and how to bin them. */
export interface BinOptions<Target extends ColumnOption = ColumnOption> extends TrainingColumns<Target> {
  /** Rescale the weights so that every class weighs the same. Default: false. */
  balanceClasses?: boolean;
  /** The most bins for one feature, from 2 to 255. A tree splits only between bins. Default: 64. */
  maxBins?: number;
  /** Your own cut points for some numeric or date features, by name. `x < cut` goes left. */
  cuts?: { readonly [feature: string]: ArrayLike<number | Date> };
}

export const BIN_RULES: OptionRules<BinOptions> = {
  ...TRAINING_COLUMN_RULES,
  balanceClasses: rule.boolean,
  maxBins: rule.integer(2, MOST_BINS),
  cuts: { expected: 'an object of cut points by column name', accepts: isRecord },
};

/** The caller's cuts by feature name, checked and in ascending order. */
export function resolveCuts(cuts: BinOptions['cuts'] = {}, features: readonly Column[]): Map<string, number[]> {
  const names = features.map(({ name }) => name);
  const resolved = new Map<string, number[]>();
  for (const [typed, points] of Object.entries(cuts)) {
    const name = requireName(typed, names, 'cuts');
    const refuse = (problem: string): TheoremkitError =>
      new TheoremkitError('INVALID_OPTION', `\`cuts\` for ${quote(name)} ${problem}.`);
    if (features[names.indexOf(name)].kind === 'categorical') throw refuse('cannot apply, as it is categorical');
    if (!isList(points)) throw refuse(`must be an array, got ${quote(points)}`);
    const numbers = Array.from(points, (point) => (point instanceof Date ? point.getTime() : point));
    const bad = numbers.findIndex((point) => !Number.isFinite(point));
    if (bad >= 0) throw refuse(`must be finite numbers or dates, got ${quote(numbers[bad])}`);
    const distinct = [...new Set(numbers)].sort((a, b) => a - b);
    if (distinct.length >= MOST_BINS) throw refuse(`can be at most ${MOST_BINS - 1}, got ${distinct.length}`);
    resolved.set(name, distinct);
  }
  return resolved;
}
