// The tangent space of the affine-invariant metric (Barachant et al. 2012). O(channels³) a window.

import type { Matrix } from '@theoremkit/core';
import { symmetricEigen } from '@theoremkit/core/internal/numeric';
import { congruence, fromEigen, type Packed, pack, square } from './symmetric.js';

/**
 * The map from C to the upper triangle of log(W·C·Wᵀ), where W whitens the reference point. Off-diagonal entries count
 * √2 times, so the vector's length is the Riemannian distance from that point. `out` may be the input.
 */
export function tangentMap(whitening: Matrix): (covariance: Packed, out: Packed) => void {
  const [whiten, logarithm, scratch] = [congruence(whitening), square(whitening.rows), square(whitening.rows)];
  return (covariance, out) =>
    pack(fromEigen(symmetricEigen(whiten(covariance)), Math.log, logarithm, scratch), out, Math.SQRT2);
}
