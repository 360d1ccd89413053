// A Gaussian model of the known results. The items' covariance is Σ = WWᵀ + diag(d), with k factors, and is never formed.

import { axpy, dot, gram, type Matrix, multiplyVector, transposeMultiplyVector } from '@theoremkit/core';
import { mean, solvePositiveDefinite } from '@theoremkit/core/internal/numeric';
import { columnMeans, indices, rowOf, takeItems, takeModels } from '../results/matrices.js';
import type { LinearEstimator } from './estimator.js';
import type { Population } from './population.js';

const MODELS_PER_FACTOR = 5;
/** Added to each item's own variance, as a share of the mean variance. */
const RIDGE = 0.05;

export interface Covariance {
  /** μ: of each item. */
  readonly means: Float64Array;
  readonly factors: Matrix;
  /** d: what the factors leave. */
  readonly own: Float64Array;
  /** The diagonal of Σ. */
  readonly variances: Float64Array;
  /** c: each item's covariance with the mean score. */
  readonly withMean: Float64Array;
}

export function covarianceOf({ scores, means, factors: all }: Population): Covariance {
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
  return { means, factors, own, variances, withMean };
}

/** The expected mean score, given the scores on `probes`. By Woodbury's identity it takes a k × k system, for any count. */
export function conditionalMean(
  { means, factors, own, withMean }: Covariance,
  probes: readonly number[],
): LinearEstimator {
  const deviations = probes.map((item) => Math.sqrt(own[item]));
  const asked = takeItems(factors, probes);
  const { columns: size, values } = asked;
  for (let at = 0; at < values.length; at++) values[at] /= deviations[Math.floor(at / size)];
  const targets = Float64Array.from(probes, (item, k) => withMean[item] / deviations[k]);
  const system = gram(asked);
  for (let k = 0; k < size; k++) system.values[k * (size + 1)] += 1;
  const explained =
    size === 0
      ? targets.map(() => 0)
      : multiplyVector(asked, solvePositiveDefinite(system, transposeMultiplyVector(asked, targets)));
  const weights = deviations.map((deviation, k) => (targets[k] - explained[k]) / deviation);
  return {
    kind: 'linear',
    intercept:
      mean(means) -
      dot(
        weights,
        probes.map((item) => means[item]),
      ),
    weights,
  };
}
