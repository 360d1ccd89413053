import type { CategoricalColumn } from '@theoremkit/core';
import { sum } from '@theoremkit/core/internal';

/** Adds each row's weight to the total that its index names, and returns the totals. */
export function addByIndex(indices: Int32Array, weights: Float64Array, totals: Float64Array, shift = 0): Float64Array {
  for (let row = 0; row < indices.length; row++) totals[indices[row] + shift] += weights[row];
  return totals;
}

/**
 * Rounds positive weights to the finest binary grid on which every sum of them is exact. Whole numbers stay as they
 * are. Counts then do not depend on the order of the rows, and a histogram less its siblings has true zeros.
 */
export function exactlySummable(weights: Float64Array): Float64Array {
  const largest = weights.reduce((most, weight) => Math.max(most, weight), 0);
  const step = 2 ** (Math.ceil(Math.log2(largest * weights.length)) - 52);
  return weights.map((weight) => Math.max(1, Math.round(weight / step)) * step);
}

/** Rescales weights so that every class weighs the same, and all of them together as much as before. */
export function balance(weights: Float64Array, { codes, categories }: CategoricalColumn): Float64Array {
  const masses = addByIndex(codes, weights, new Float64Array(categories.length));
  const share = sum(masses) / masses.filter((mass) => mass > 0).length;
  return exactlySummable(weights.map((weight, row) => (weight * share) / masses[codes[row]]));
}
