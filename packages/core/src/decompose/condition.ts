// Condition number estimation in the 1-norm, by Hager's method. O(n²), given the factors.

import type { Matrix } from '../algebra/matrix.js';
import { createRandom } from '../random.js';
import { largestSize } from './scaling.js';

type Solver = (vector: Float64Array) => Float64Array;

/**
 * Whether rounding in its sums could account for the distance from a matrix of this size and 1-norm to a singular one.
 * A factorisation only notices a pivot of exactly zero, and otherwise answers a singular system with numbers near 1e16.
 *
 * The inverse's 1-norm is estimated from below by one step of Hager's method. That is tight when one direction
 * dominates the inverse, as it does near a singular matrix.
 */
export function isNearlySingular(size: number, norm: number, solve: Solver, solveTransposed: Solver): boolean {
  // A regular start, such as all ones, would be blind to the commonest case: two equal rows.
  const random = createRandom(0);
  const image = solve(Float64Array.from({ length: size }, () => random.float() - 0.5));
  const inverseNorm = largestSize(solveTransposed(image.map((value) => (value < 0 ? -1 : 1))));
  return !(norm * inverseNorm * size * Number.EPSILON < 1);
}

export function oneNorm({ rows, columns, values }: Matrix): number {
  const sums = new Float64Array(columns);
  for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) sums[j] += Math.abs(values[i * columns + j]);
  return largestSize(sums);
}
