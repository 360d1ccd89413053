// Augmented inverse-probability weighting (AIPW), as in Zhang and Hardt's benchmark-prediction: a ridge regression of
// the new model's probe scores on the known models' predicts the other items. That is linear in the scores, so it is
// solved once, for weights. They sum to 1, so a model that gains as much on every item gains that much in its estimate.

import { gram, multiplyVector, transpose } from '@theoremkit/core';
import { solvePositiveDefinite } from '@theoremkit/core/internal/numeric';
import { columnMeans, lessOffsets, takeItems } from '../results/matrices.js';
import type { Plan } from './estimator.js';
import type { Panel } from './population.js';

const PENALTY = 10;

export function adjustedMean({ scores, truth }: Panel, probes: readonly number[]): Plan {
  const count = probes.length;
  const asked = takeItems(scores, probes);
  const sampleMeans = columnMeans(asked);
  const errors = truth.map((score, model) => score - sampleMeans[model]);
  const byModel = lessOffsets(transpose(asked), sampleMeans);
  const byProbe = transpose(byModel);
  // (ZZᵀ + λ)⁻¹Z = Z(ZᵀZ + λ)⁻¹, so the smaller system serves.
  const isDual = count <= truth.length;
  const system = gram(isDual ? byModel : byProbe);
  for (let k = 0; k < system.rows; k++) system.values[k * system.rows + k] += PENALTY;
  const corrections = isDual
    ? solvePositiveDefinite(system, multiplyVector(byProbe, errors))
    : multiplyVector(byProbe, solvePositiveDefinite(system, errors));
  return {
    probes,
    estimator: { kind: 'linear', intercept: 0, weights: Array.from(corrections, (more) => 1 / count + more) },
  };
}
