// Greedy Gaussian conditioning (ours). Each probe is the item that most lowers the conditional variance of the mean score.
// Among the items not yet asked, conditioning only changes the factors' k × k covariance, so a probe takes O(M·k).

import { multiplyVector } from '@theoremkit/core';
import { indices, rowOf } from '../results/matrices.js';
import type { Covariance } from './covariance.js';

/** The probes for a smaller `count` are the first of these. */
export function chooseProbes(covariance: Covariance, count: number): number[] {
  const { factors } = covariance;
  const [variances, withMean] = [covariance.variances.slice(), covariance.withMean.slice()];
  const size = factors.columns;
  const posterior = {
    rows: size,
    columns: size,
    values: new Float64Array(size * size).map((_, at) => Number(at % (size + 1) === 0)),
  };
  const isAsked = new Uint8Array(factors.rows);
  return indices(count).map(() => {
    let [best, most] = [0, -1];
    for (let item = 0; item < factors.rows; item++) {
      const gain = withMean[item] ** 2 / variances[item];
      if (!isAsked[item] && gain > most) [best, most] = [item, gain];
    }
    isAsked[best] = 1;
    const [variance, slope] = [variances[best], withMean[best] / variances[best]];
    const loading = multiplyVector(posterior, rowOf(factors, best));
    const withBest = multiplyVector(factors, loading);
    for (let item = 0; item < factors.rows; item++) {
      withMean[item] -= slope * withBest[item];
      variances[item] -= withBest[item] ** 2 / variance;
    }
    for (let i = 0; i < size; i++) {
      for (let j = 0; j < size; j++) posterior.values[i * size + j] -= (loading[i] * loading[j]) / variance;
    }
    return best;
  });
}
