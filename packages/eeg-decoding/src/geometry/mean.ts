// The Riemannian (Karcher) mean: the point at which the tangent vectors average to zero. Newton's method finds it in
// about three passes where the usual fixed-point iteration takes a dozen, since a pass's eigenvectors also give the
// Hessian. The step is halved where the residual grows. O(windows · channels³) a pass.

import { axpy, dot, gram, type Matrix, multiply } from '@theoremkit/core';
import { multiplyInto, type SymmetricEigen, symmetricEigen } from '@theoremkit/core/internal/numeric';
import {
  arithmeticMean,
  congruence,
  fromEigen,
  inverseRoot,
  matrixFunction,
  mirrored,
  type Packed,
  square,
  unpack,
} from './symmetric.js';

/** The mean tangent vector at a point, and the decompositions of the whitened covariances that give the Hessian. */
interface Pass {
  readonly residual: Float64Array;
  readonly sample: readonly SymmetricEigen[];
}

const TOLERANCE = 1e-8;
const MOST_PASSES = 100;
const MOST_CONJUGATE_STEPS = 20;
/** Further out, the plain step does as well. */
const NEWTON_REACH = 0.5;
/** A Newton step leaves less than this times the square of the residual. */
const SECOND_ORDER = 0.1;

/** The matrices whose eigenvectors fit in about 8 MB: 2,904 of 19 channels, and 256 from 64 on. */
export function affordableCount(channels: number): number {
  return Math.max(256, Math.floor(2 ** 20 / channels ** 2));
}

/** M^−½, for the mean M of `covariances`. Told to stop, it gives that of the best M so far. */
export function meanWhitening(covariances: readonly Packed[], shouldStop: () => boolean = () => false): Matrix {
  let whitening = inverseRoot(unpack(arithmeticMean(covariances)));
  const { rows, columns } = whitening;
  let here = passAt(whitening, covariances);
  for (
    let passes = 1, stride = 1;
    passes < MOST_PASSES && norm(here.residual) >= TOLERANCE && !shouldStop();
    passes++
  ) {
    const size = norm(here.residual);
    const { move, left } = newtonMove(
      here,
      size > NEWTON_REACH ? size : Math.max(TOLERANCE / 2, (SECOND_ORDER * size * size) / 4),
    );
    const turn = matrixFunction({ rows, columns, values: move }, (value) => Math.exp((-stride * value) / 2));
    const moved = multiply(turn, whitening);
    if (stride === 1 && here.sample.length === covariances.length && left + SECOND_ORDER * size * size < TOLERANCE) {
      whitening = moved;
      break;
    }
    const next = passAt(moved, covariances);
    if (norm(next.residual) < size) [whitening, here, stride] = [moved, next, 1];
    else stride /= 2;
  }
  // Any rotation of a whitening is one too. This is the symmetric one.
  return matrixFunction(gram(whitening), Math.sqrt);
}

function norm(vector: Float64Array): number {
  return Math.sqrt(dot(vector, vector));
}

function passAt(whitening: Matrix, covariances: readonly Packed[]): Pass {
  const size = whitening.rows;
  const [whiten, out, scratch] = [congruence(whitening), square(size), square(size)];
  const every = Math.ceil(covariances.length / (2 * affordableCount(size)));
  const total = new Float64Array(size * size);
  const sample: SymmetricEigen[] = [];
  for (let k = 0; k < covariances.length; k++) {
    const eigen = symmetricEigen(whiten(covariances[k]));
    axpy(1 / covariances.length, fromEigen(eigen, Math.log, out, scratch).values, total, total);
    if (k % every === 0) sample.push(eigen);
  }
  return { residual: total, sample };
}

/** Solves Hessian · move = residual by conjugate gradients, until no more than `wanted` is `left`. */
function newtonMove({ residual, sample }: Pass, wanted: number): { move: Float64Array; left: number } {
  if (norm(residual) <= wanted) return { move: residual, left: wanted };
  const times = hessianOf(sample);
  const [move, rest] = [new Float64Array(residual.length), residual.slice()];
  let [direction, squared]: [Float64Array, number] = [residual, dot(rest, rest)];
  for (let step = 0; step < MOST_CONJUGATE_STEPS && squared > wanted * wanted; step++) {
    const image = times(direction);
    const length = squared / dot(direction, image);
    axpy(length, direction, move, move);
    axpy(-length, image, rest, rest);
    [direction, squared] = [axpy(dot(rest, rest) / squared, direction, rest), dot(rest, rest)];
  }
  return { move, left: Math.sqrt(squared) };
}

/** In each covariance's eigenvectors, the Hessian scales entry (i, j) by x·coth x, where x = ½ ln(λᵢ/λⱼ). */
function hessianOf(sample: readonly SymmetricEigen[]): (direction: Float64Array) => Float64Array {
  const size = sample[0].values.length;
  const [inverse, half, whole] = [square(size), square(size), square(size)];
  const logarithms = sample.map(({ values }) => values.map(Math.log));
  return (values) => {
    const [direction, total] = [{ rows: size, columns: size, values }, square(size)];
    for (const [k, { values: eigenvalues, vectors }] of sample.entries()) {
      transposeInto(vectors, inverse);
      multiplyInto(inverse, multiplyInto(direction, vectors, half), whole);
      scaleByCurvature(whole.values, eigenvalues, logarithms[k]);
      multiplyInto(multiplyInto(vectors, whole, half), inverse, whole);
      axpy(1 / sample.length, whole.values, total.values, total.values);
    }
    return mirrored(total).values;
  };
}

function transposeInto({ rows: size, values: from }: Matrix, { values: to }: Matrix): void {
  for (let i = 0; i < size; i++) for (let j = 0; j < size; j++) to[j * size + i] = from[i * size + j];
}

function scaleByCurvature(entries: Float64Array, eigenvalues: Float64Array, logarithms: Float64Array): void {
  const size = eigenvalues.length;
  for (let i = 0; i < size; i++) {
    for (let j = i + 1; j < size; j++) {
      const x = (logarithms[i] - logarithms[j]) / 2;
      const factor = x < 1e-5 ? 1 : (x * (eigenvalues[i] + eigenvalues[j])) / (eigenvalues[i] - eigenvalues[j]);
      entries[i * size + j] *= factor;
      entries[j * size + i] *= factor;
    }
  }
}
