// The Riemannian (Karcher) mean: the point at which the tangent vectors average to zero. Newton's method finds it in
// about three passes where the usual fixed-point iteration takes a dozen, since a pass's eigenvectors also give the
// Hessian. The step is halved where the residual grows. O(windows · channels³) a pass.

import { axpy, dot, gram, type Matrix, multiply } from '@theoremkit/core';
import { type SymmetricEigen, symmetricEigen } from '@theoremkit/core/internal/numeric';
import { Hessian } from './hessian.js';
import {
  arithmeticMean,
  congruence,
  fromEigen,
  inverseRoot,
  matrixFunction,
  type Packed,
  square,
  unpack,
} from './symmetric.js';

const TOLERANCE = 1e-8;
const MOST_PASSES = 100;
const MOST_CONJUGATE_STEPS = 20;
/** Further out, the plain step does as well. */
const NEWTON_REACH = 0.5;
/** A Newton step leaves less than this times the square of the residual. */
const SECOND_ORDER = 0.1;

/** The matrices whose Hessian fits in about 13 MB: 2,904 of 19 channels, and 256 from 64 on. */
export function affordableCount(channels: number): number {
  return Math.max(256, Math.floor(2 ** 20 / channels ** 2));
}

/** M^−½, for the mean M of `covariances`. Told to stop, it gives that of the best M so far. */
export function meanWhitening(covariances: readonly Packed[], shouldStop: () => boolean = () => false): Matrix {
  let whitening = inverseRoot(unpack(arithmeticMean(covariances)));
  const { rows, columns } = whitening;
  const every = Math.ceil(covariances.length / (2 * affordableCount(rows)));
  const hessian = new Hessian(rows, Math.ceil(covariances.length / every));
  const residualAt = (point: Matrix): Float64Array =>
    meanTangent(point, covariances, (eigen, k) => {
      if (k % every === 0) hessian.set(k / every, eigen);
    });

  let residual = residualAt(whitening);
  let step: ReturnType<typeof newtonMove> | undefined;
  for (let passes = 1, stride = 1; passes < MOST_PASSES && norm(residual) >= TOLERANCE && !shouldStop(); passes++) {
    const size = norm(residual);
    const beyond = SECOND_ORDER * size * size;
    step ??= newtonMove(residual, hessian, size > NEWTON_REACH ? size : Math.max(TOLERANCE / 2, beyond / 4));
    const turn = matrixFunction({ rows, columns, values: step.move }, (value) => Math.exp((-stride * value) / 2));
    const moved = multiply(turn, whitening);
    if (stride === 1 && every === 1 && step.left + beyond < TOLERANCE) {
      whitening = moved;
      break;
    }
    const next = residualAt(moved);
    if (norm(next) < size) [whitening, residual, stride, step] = [moved, next, 1, undefined];
    else stride /= 2;
  }
  hessian.release();
  // Any rotation of a whitening is one too. This is the symmetric one.
  return matrixFunction(gram(whitening), Math.sqrt);
}

function norm(vector: Float64Array): number {
  return Math.sqrt(dot(vector, vector));
}

/** The mean of the tangent vectors. `use` sees each whitened covariance's decomposition. */
function meanTangent(
  whitening: Matrix,
  covariances: readonly Packed[],
  use: (eigen: SymmetricEigen, index: number) => void,
): Float64Array {
  const size = whitening.rows;
  const [whiten, out, scratch] = [congruence(whitening), square(size), square(size)];
  const total = new Float64Array(size * size);
  for (let k = 0; k < covariances.length; k++) {
    const eigen = symmetricEigen(whiten(covariances[k]));
    axpy(1 / covariances.length, fromEigen(eigen, Math.log, out, scratch).values, total, total);
    use(eigen, k);
  }
  return total;
}

/** Solves Hessian · move = residual by conjugate gradients, until no more than `wanted` is `left`. */
function newtonMove(residual: Float64Array, hessian: Hessian, wanted: number): { move: Float64Array; left: number } {
  if (norm(residual) <= wanted) return { move: residual, left: wanted };
  const [move, rest] = [new Float64Array(residual.length), residual.slice()];
  let [direction, squared]: [Float64Array, number] = [residual, dot(rest, rest)];
  for (let step = 0; step < MOST_CONJUGATE_STEPS && squared > wanted * wanted; step++) {
    const image = hessian.times(direction);
    const length = squared / dot(direction, image);
    axpy(length, direction, move, move);
    axpy(-length, image, rest, rest);
    [direction, squared] = [axpy(dot(rest, rest) / squared, direction, rest), dot(rest, rest)];
  }
  return { move, left: Math.sqrt(squared) };
}
