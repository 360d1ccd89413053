// Greedy Gaussian conditioning (ours). The items' covariance is Σ = WWᵀ + diag(d), with k factors. Each probe is the
// item that most lowers the conditional variance of the mean score. Among the items not yet asked, conditioning only
// changes the factors' k × k covariance, so a probe takes O(M·k) and Σ is never formed.

import { axpy, dot, gram, type Matrix, multiplyVector, transpose } from '@theoremkit/core';
import { solvePositiveDefinite } from '@theoremkit/core/internal/numeric';
import { columnMeans, indices, rowOf, takeItems, takeModels } from '../results/matrices.js';
import { mean } from '../statistics/mean.js';
import type { Plan } from './estimator.js';
import type { Population } from './population.js';

const MODELS_PER_FACTOR = 5;
/** Added to each item's own variance, as a share of the mean variance. */
const RIDGE = 0.05;

interface Covariance {
  readonly factors: Matrix;
  /** d: what the factors leave. */
  readonly own: Float64Array;
  /** The diagonal of Σ. */
  readonly variances: Float64Array;
  /** c: each item's covariance with the mean score. */
  readonly withMean: Float64Array;
}

/** Plans for any count up to `most`. Each one's probes begin with those of the smaller ones. */
export function chosenPlans(known: Population, most: number): (count: number) => Plan {
  const covariance = covarianceOf(known);
  const { factors, own, withMean } = covariance;
  const order = chooseProbes(covariance, most);
  return (count) => {
    const probes = order.slice(0, count);
    const among = gram(transpose(takeItems(factors, probes)));
    for (const [k, item] of probes.entries()) among.values[k * count + k] += own[item];
    const weights = [
      ...solvePositiveDefinite(
        among,
        probes.map((item) => withMean[item]),
      ),
    ];
    const intercept =
      mean(known.means) -
      dot(
        weights,
        probes.map((item) => known.means[item]),
      );
    return { probes, estimator: { kind: 'linear', intercept, weights } };
  };
}

function covarianceOf({ scores, means, factors: all }: Population): Covariance {
  const factors = takeModels(all, indices(Math.min(all.columns, Math.floor(scores.columns / MODELS_PER_FACTOR))));
  const squaresOf = (row: Float64Array): number => dot(row, row);
  const observed = means.map((centre, item) =>
    Math.max(0, squaresOf(rowOf(scores, item)) / scores.columns - centre ** 2),
  );
  // The floor is for models that are all alike.
  const ridge = Math.max(RIDGE * mean(observed), 1e-12);
  const variances = observed.map((variance) => variance + ridge);
  const own = variances.map((variance, item) => variance - squaresOf(rowOf(factors, item)));
  const withMean = axpy(1 / scores.rows, own, multiplyVector(factors, columnMeans(factors)));
  return { factors, own, variances, withMean };
}

function chooseProbes(covariance: Covariance, count: number): number[] {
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
