import { groupBy, normalQuantile, sum } from '@theoremkit/core/internal/numeric';
import type { Study } from '../study/read-study.js';
import { framingOf } from '../study/recipe.js';
import type { PersonScore } from './scores.js';

/** Someone whose windows all get one label can still be ranked backwards. */
const BACKWARDS_AUC = 0.1;

/** Far below chance, and further than guessing on their `tested` windows would go in a share `level` of people. */
export function isBackwards(
  { windows, classes, recipe }: Study,
  tested: readonly number[],
  { balancedAccuracy, auc }: PersonScore,
  level: number,
): boolean {
  if (balancedAccuracy === null || auc === null) return false;
  const { length, step } = framingOf(recipe);
  // Windows that overlap count only for their own samples.
  const sizes = groupBy(tested, (i) => windows[i].label).map((own) =>
    sum(groupBy(own, (i) => windows[i].trial).map((trial) => 1 + (trial.length - 1) * Math.min(1, step / length))),
  );
  const [chance, total, z] = [1 / classes.length, sum(sizes), -normalQuantile(level)];
  // The standard errors of guessing: binomial, and Mann and Whitney's.
  const accuracyError = Math.sqrt(chance * (1 - chance) * sum(sizes.map((size) => 1 / size))) / sizes.length;
  const aucError = sum(sizes.map((size) => Math.sqrt((total + 1) / (12 * size * (total - size))))) / sizes.length;
  return (
    balancedAccuracy <= Math.min(chance / 2, chance - z * accuracyError) ||
    auc <= Math.min(BACKWARDS_AUC, 0.5 - z * aucError)
  );
}
