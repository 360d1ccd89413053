// A t-test of squared errors is too easily passed on a few skewed targets, or on a series that drifts. A permutation test
// is not, and by taking the best of all predictions it allows for the choice among them (Westfall and Young).
import { createRandom, dot } from '@theoremkit/core';
import { mean } from '../sample.js';

export const MOST_SHUFFLED_ROWS = 200;
const MOST_SHUFFLES = 20_000;

/**
 * Whether reordered targets are predicted as well, by the best of `predictions`, with a chance of `tail` at most. A series
 * that is long enough is shifted cyclically, which keeps its drift.
 */
export function beatsShuffles(
  targets: Float64Array,
  predictions: readonly Float64Array[],
  isSeries: boolean,
  tail: number,
): boolean {
  const [center, count] = [mean(targets), targets.length];
  const [own, ...centred] = [targets, ...predictions].map((values) => values.map((value) => value - center));
  const squares = centred.map((values) => dot(values, values));
  // The squared error, less the targets' own squares.
  const least = (order: Float64Array): number =>
    centred.reduce((best, values, k) => Math.min(best, squares[k] - 2 * dot(values, order)), Infinity);
  // Rounding must not break a tie.
  const observed = least(own) + 1e-12 * dot(own, own);
  const isShifted = isSeries && count * tail >= 2;
  const orders = Math.min(isShifted ? count : MOST_SHUFFLES, Math.ceil(20 / tail));
  const [random, twice] = [createRandom(0), new Float64Array(2 * count).map((_, i) => own[i % count])];
  // The true order is the first.
  let asGood = 1;
  for (let k = 1; k < orders && asGood <= tail * orders; k++) {
    const shift = Math.floor((k * count) / orders);
    if (least(isShifted ? twice.subarray(shift, shift + count) : random.shuffle(own)) <= observed) asGood++;
  }
  return asGood <= tail * orders;
}
