// The Riemannian (Karcher) mean: the point at which the tangent vectors average to zero. The usual fixed-point iteration
// is sped up by Anderson's mixing, and its step is halved where the residual grows. O(windows · channels³) a pass.

import { axpy, dot, gram, type Matrix, multiply } from '@theoremkit/core';
import { solvePositiveDefinite } from '@theoremkit/core/internal/numeric';
import { arithmeticMean, inverseRoot, matrixFunction, type Packed, unpack } from './symmetric.js';
import { logarithmMap } from './tangent.js';

interface Secant {
  readonly move: Float64Array;
  /** How much that move lowered the residual. */
  readonly fall: Float64Array;
}

const TOLERANCE = 1e-8;
const MOST_PASSES = 100;
const MEMORY = 4;

/** M^−½, for the mean M of `covariances`. Told to stop, it gives that of the best M so far. */
export function meanWhitening(covariances: readonly Packed[], shouldStop: () => boolean = () => false): Matrix {
  // Each move turns this whitening along a geodesic, which carries earlier tangent vectors over unchanged.
  let whitening = inverseRoot(unpack(arithmeticMean(covariances)));
  const { rows, columns } = whitening;
  let residual = meanLogarithm(whitening, covariances);
  let [secants, stride]: [Secant[], number] = [[], 1];
  for (let pass = 0; pass < MOST_PASSES && dot(residual, residual) >= TOLERANCE ** 2 && !shouldStop(); pass++) {
    const move = andersonMove(residual, secants, stride);
    const moved = multiply(
      matrixFunction({ rows, columns, values: move }, (value) => Math.exp(-value / 2)),
      whitening,
    );
    const next = meanLogarithm(moved, covariances);
    if (dot(next, next) < dot(residual, residual)) {
      secants = [...secants, { move, fall: axpy(-1, next, residual) }].slice(-MEMORY);
      [whitening, residual] = [moved, next];
    } else [secants, stride] = [[], stride / 2];
  }
  return matrixFunction(gram(whitening), Math.sqrt);
}

function meanLogarithm(whitening: Matrix, covariances: readonly Packed[]): Float64Array {
  const logarithm = logarithmMap(whitening);
  const total = new Float64Array(whitening.values.length);
  for (const covariance of covariances) {
    const { values } = logarithm(covariance);
    for (let i = 0; i < total.length; i++) total[i] += values[i];
  }
  return total.map((value) => value / covariances.length);
}

/** The blend of earlier moves that cancels most of the residual, and a plain step for the rest. */
function andersonMove(residual: Float64Array, secants: readonly Secant[], stride: number): Float64Array {
  if (secants.length === 0) return residual.map((value) => stride * value);
  const products = secants.map((a, i) => secants.map((b, j) => dot(a.fall, b.fall) * (i === j ? 1 + 1e-8 : 1)));
  const shares = solvePositiveDefinite(
    products,
    secants.map(({ fall }) => dot(fall, residual)),
  );
  const newest = secants[secants.length - 1];
  // Barzilai and Borwein's length. The curvature is at least 1.
  const length = Math.min(stride, Math.abs(dot(newest.move, newest.fall)) / dot(newest.fall, newest.fall));
  const move = residual.map((value) => length * value);
  for (const [i, secant] of secants.entries()) axpy(shares[i], axpy(-length, secant.fall, secant.move), move, move);
  return move;
}
