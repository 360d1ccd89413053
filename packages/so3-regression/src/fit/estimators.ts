// Ridge and projection. Ridge costs O(Np² + p³) with p functions and N rows, or by the kernel O(N³) when p > N.
import { axpy, dot, gram, type Matrix, multiply, TheoremkitError } from '@theoremkit/core';
import { normalQuantile, solvePositiveDefinite } from '@theoremkit/core/internal/numeric';
import { formatCount } from '@theoremkit/core/internal/text';
import type { Poll } from '@theoremkit/core/internal/work';
import { type Block, sizeOf } from '../basis/blocks.js';
import { batches, correlate } from '../basis/expansion.js';
import { kernelMatrix } from '../basis/kernel.js';
import { mean, type Sample } from '../sample.js';

/** The weights for a penalty λ. */
export type Solver = (penalty: number) => Float64Array;

/**
 * The Gram matrix of the targets less `shift`, followed by the functions. It extends `known`, that of a narrower basis
 * of the same class.
 */
export function gramOf(blocks: readonly Block[], sample: Sample, shift: number, poll?: Poll, known?: Matrix): Matrix {
  const side = 1 + sizeOf(blocks);
  // A whole Gram matrix takes half a product, so only a small extension is cheaper.
  const old = known && known.rows > side / 2 ? known.rows : 0;
  const values = new Float64Array(side * side);
  const added = values.subarray(old * side);
  for (const [features, first] of batches(blocks, sample, poll, { spare: 1, most: 1024 })) {
    for (let i = 0; i < features.rows; i++) features.values[i * side] = sample.targets[first + i] - shift;
    axpy(1, (old > 0 ? multiply(lastColumns(features, old), features) : gram(features)).values, added, added);
  }
  for (let i = 0; known && i < old; i++) {
    values.set(known.values.subarray(i * old, (i + 1) * old), i * side);
    for (let j = old; j < side; j++) values[i * side + j] = values[j * side + i];
  }
  return { rows: side, columns: side, values };
}

/** The columns from `from` on, as rows. */
function lastColumns({ rows, columns, values }: Matrix, from: number): Matrix {
  const taken = new Float64Array((columns - from) * rows);
  for (let i = 0; i < rows; i++)
    for (let j = from; j < columns; j++) taken[(j - from) * rows + i] = values[i * columns + j];
  return { rows: columns - from, columns: rows, values: taken };
}

/** Ridge from {@link gramOf}'s matrix. Centring frees the constant of the penalty. */
export function primalRidge({ rows: side, values }: Matrix, shift: number): Solver {
  const [sums, size] = [values.subarray(side, 2 * side), side - 2];
  const means = sums.map((total) => total / sums[1]);
  const centred = new Float64Array(size * size);
  const scaled = sums.subarray(2).map((total) => total / Math.sqrt(sums[1]));
  for (let i = 0, to = 0; i < size; i++) {
    const own = scaled[i];
    for (let j = 0, from = (i + 2) * side + 2; j < scaled.length; j++) centred[to++] = values[from++] - own * scaled[j];
  }
  const right = new Float64Array(size).map((_, i) => values[i + 2] - sums[i + 2] * means[0]);
  return (penalty) => {
    const weights = new Float64Array(size + 1);
    if (size > 0) weights.set(solve(centred, penalty, right), 1);
    weights[0] = shift + means[0] - dot(weights, means.subarray(1));
    return weights;
  };
}

/** The same weights, from the doubly centred kernel matrix. */
export function dualRidge(blocks: readonly Block[], sample: Sample, poll?: Poll): Solver {
  const { count, targets } = sample;
  const { values } = kernelMatrix(blocks, sample, poll);
  const means = targets.map((_, i) => mean(values.subarray(i * count, (i + 1) * count)));
  const [overall, center] = [mean(means), mean(targets)];
  for (let i = 0; i < count; i++)
    for (let j = 0; j < count; j++) values[i * count + j] += overall - (means[i] + means[j]);
  const right = targets.map((target) => target - center);
  return (penalty) => {
    const solved = solve(values, penalty, right);
    // They sum to 0, but for rounding that a small penalty magnifies.
    const drift = mean(solved);
    const coefficients = solved.map((value) => value - drift);
    const weights = correlate(blocks, sample, coefficients, poll);
    weights[0] = center - dot(coefficients, means);
    return weights;
  };
}

function solve(square: Float64Array, penalty: number, right: Float64Array): Float64Array {
  const [size, values] = [right.length, square.slice()];
  for (let i = 0; i < size; i++) values[i * size + i] += penalty;
  try {
    return solvePositiveDefinite({ rows: size, columns: size, values }, right);
  } catch (cause) {
    if ((cause as TheoremkitError).code !== 'NOT_POSITIVE_DEFINITE') throw cause;
    throw new TheoremkitError('NOT_POSITIVE_DEFINITE', 'These orientations need a larger `penalty`.', { cause });
  }
}

/** Spectral projection: the mean of y·φ. */
export function project(blocks: readonly Block[], sample: Sample, poll?: Poll): Float64Array {
  return correlate(blocks, sample, sample.targets, poll).map((total) => total / sample.count);
}

/** Refuses orientations on which these functions fail a χ² test of uniformity at 10⁻⁶. */
export function requireUniform(blocks: readonly Block[], sample: Sample, poll?: Poll): void {
  const { count } = sample;
  const sums = correlate(blocks, sample, new Float64Array(count).fill(1), poll).subarray(1);
  const [statistic, freedom] = [dot(sums, sums) / count, sums.length];
  // Wilson and Hilferty's quantile.
  if (statistic > freedom * (1 - 2 / (9 * freedom) - normalQuantile(1e-6) * Math.sqrt(2 / (9 * freedom))) ** 3) {
    throw new TheoremkitError(
      'INVALID_DATA',
      `Projection needs uniformly drawn orientations, and these are not: χ² is ${formatCount(statistic)} on ${formatCount(freedom)} degrees of freedom. The default \`method\`, ridge, suits any.`,
    );
  }
}
