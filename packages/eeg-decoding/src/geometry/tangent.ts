// The tangent space of the affine-invariant metric (Barachant et al. 2012). O(channels³) a window.

import type { Matrix } from '@theoremkit/core';
import { congruence, matrixFunction, type Packed, pack } from './symmetric.js';

/** The map from C to log(W·C·Wᵀ), where W whitens the reference point. */
export function logarithmMap(whitening: Matrix): (covariance: Packed) => Matrix {
  const whiten = congruence(whitening);
  return (covariance) => matrixFunction(whiten(covariance), Math.log);
}

/** The same as a vector, whose length is the Riemannian distance from the reference point. `out` may be the input. */
export function tangentMap(whitening: Matrix): (covariance: Packed, out: Packed) => void {
  const logarithm = logarithmMap(whitening);
  return (covariance, out) => pack(logarithm(covariance), out, Math.SQRT2);
}
