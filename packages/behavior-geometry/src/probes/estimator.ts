import { type Matrix, toMatrix, transposeMultiplyVector } from '@theoremkit/core';
import { mean } from '@theoremkit/core/internal/numeric';
import { project } from '../map/principal-axes.js';
import { columnMeans, rowOf } from '../results/matrices.js';

const NEIGHBORS = 5;

/** A weighted sum of the probes' scores. */
export interface LinearEstimator {
  readonly kind: 'linear';
  readonly intercept: number;
  readonly weights: readonly number[];
}

/**
 * The probes' plain mean, drawn towards a weighted sum that is right for models like the known ones. The pull has the
 * shape that a Cauchy prior gives: full for a small gap, at most `scale / 2`, and fading as the two disagree further.
 * So it costs no model more than that, as in Efron and Morris's (1971) limited translation.
 */
export interface ShrunkenEstimator extends Omit<LinearEstimator, 'kind'> {
  readonly kind: 'shrunken';
  /** The plain mean's usual error. */
  readonly scale: number;
}

/** The mean true score of the nearest known models on the probes' map. */
export interface NeighborsEstimator {
  readonly kind: 'neighbors';
  readonly centre: readonly number[];
  readonly axes: readonly (readonly number[])[];
  /** Of each known model. */
  readonly coordinates: readonly (readonly number[])[];
  readonly scores: readonly number[];
}

export type Estimator = LinearEstimator | ShrunkenEstimator | NeighborsEstimator;

/** Which items to ask, and what to make of the answers. */
export interface Plan {
  readonly probes: readonly number[];
  readonly estimator: Estimator;
}

export function plainMean(probes: readonly number[]): Plan {
  return { probes, estimator: { kind: 'linear', intercept: 0, weights: probes.map(() => 1 / probes.length) } };
}

/** An estimate for each model in the columns of `answers`. */
export function applyEstimator(estimator: Estimator, answers: Matrix): Float64Array {
  if (estimator.kind === 'neighbors') return meansOfNearest(estimator, answers);
  const sums = transposeMultiplyVector(answers, estimator.weights).map((total) => total + estimator.intercept);
  if (estimator.kind === 'linear') return sums;
  return columnMeans(answers).map((plain, model) => {
    const gap = sums[model] - plain;
    return gap === 0 ? plain : plain + gap / (1 + (gap / estimator.scale) ** 2);
  });
}

function meansOfNearest(estimator: NeighborsEstimator, answers: Matrix): Float64Array {
  const { centre, axes, coordinates, scores } = estimator;
  const places = project({ centre: Float64Array.from(centre), axes: toMatrix(axes) }, answers);
  const squares = new Float64Array(scores.length);
  return new Float64Array(answers.columns).map((_, model) => {
    const place = rowOf(places, model);
    const nearest: number[] = [];
    for (let other = 0; other < squares.length; other++) {
      squares[other] = 0;
      for (let d = 0; d < place.length; d++) squares[other] += (place[d] - coordinates[other][d]) ** 2;
      let at = nearest.length;
      while (at > 0 && squares[other] < squares[nearest[at - 1]]) at--;
      if (at < NEIGHBORS) nearest.splice(at, 0, other);
      if (nearest.length > NEIGHBORS) nearest.pop();
    }
    return mean(nearest.map((other) => scores[other]));
  });
}
