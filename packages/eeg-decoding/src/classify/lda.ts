// Linear discriminant analysis with equal priors, on the mean of the classes' Ledoit-Wolf covariances.
// O(windows · features² + features³).

import { axpy, dot, gram } from '@theoremkit/core';
import { factorPositiveDefinite } from '@theoremkit/core/internal/numeric';
import { arithmeticMean, type Packed } from '../geometry/symmetric.js';
import { byClass, type LinearClassifier } from './linear.js';

/** Ledoit and Wolf's (2004) blend of the sample covariance with a multiple of the identity. */
export function ledoitWolf(rows: readonly Packed[]): {
  mean: Float64Array;
  covariance: Float64Array;
  shrinkage: number;
} {
  const mean = arithmeticMean(rows);
  const [count, size] = [rows.length, mean.length];
  const centred = new Float64Array(count * size);
  let [trace, fourthMoment] = [0, 0];
  for (let r = 0; r < count; r++) {
    const row = rows[r];
    let square = 0;
    for (let i = 0; i < size; i++) {
      const value = row[i] - mean[i];
      centred[r * size + i] = value;
      square += value * value;
    }
    trace += square / count;
    fourthMoment += (square * square) / count;
  }
  const covariance = gram({ rows: count, columns: size, values: centred }).values;
  const norm = dot(covariance, covariance) / count ** 2;
  const [noise, distance] = [(fourthMoment - norm) / count, norm - trace ** 2 / size];
  const shrinkage = distance > 0 ? Math.min(1, Math.max(0, noise / distance)) : 0;
  for (let i = 0; i < covariance.length; i++) covariance[i] *= (1 - shrinkage) / count;
  for (let i = 0; i < size; i++) covariance[i * size + i] += (shrinkage * trace) / size;
  return { mean, covariance, shrinkage };
}

export function fitLda(rows: readonly Packed[], labels: readonly number[], classCount: number): LinearClassifier {
  const classes = byClass(rows, labels, classCount).map(ledoitWolf);
  const centre = arithmeticMean(classes.map(({ mean }) => mean));
  const values = arithmeticMean(classes.map(({ covariance }) => covariance));
  const size = centre.length;
  // With two windows in a class the shrinkage is 0, and the covariance singular. Features are logarithms, so of order 1.
  for (let i = 0; i < size; i++) values[i * size + i] += 1e-9;
  const factor = factorPositiveDefinite({ rows: size, columns: size, values });
  const weights = classes.map(({ mean }) => factor.solve(axpy(-1, centre, mean)));
  return { weights, intercepts: classes.map(({ mean }, c) => -dot(weights[c], axpy(1, centre, mean)) / 2) };
}
