// Logistic regression by L-BFGS: the summed log-loss, with classes weighted equally, plus ‖w‖²/2. The intercepts are
// free. O(windows · features · classes) a step.

import { minimiser, type Objective } from '@theoremkit/core/internal/numeric';
import type { FeatureRows } from './feature-rows.js';
import { byClass, type LinearClassifier } from './linear.js';

/** The loss that may be left to gain, for each window. */
const TOLERANCE = 1e-11;

export function fitLogistic(
  { heap, rows }: FeatureRows,
  labels: readonly number[],
  classCount: number,
  shouldStop: () => boolean,
): LinearClassifier {
  const { at, kernels, f64 } = heap;
  const size = rows[0].length;
  // Of two classes, the first keeps the score 0.
  const fixed = classCount === 2 ? 1 : 0;
  const free = classCount - fixed;
  const classWeights = byClass(labels, labels, classCount).map(({ length }) => labels.length / (classCount * length));
  const [logits, odds] = [new Float64Array(classCount), new Float64Array(classCount)];

  // A point holds each free class's weights, and then their intercepts.
  const objective: Objective = (point, gradient) => {
    const intercepts = free * size;
    f64.set(point.subarray(0, intercepts), at.weights / 8);
    f64.set(point.subarray(0, intercepts), at.gradient / 8);
    gradient.fill(0, intercepts);
    let loss = 0;
    for (let i = 0; i < intercepts; i++) loss += (point[i] * point[i]) / 2;
    for (let r = 0, row = at.rows; r < labels.length; r++, row += 4 * size) {
      let largest = fixed ? 0 : -Infinity;
      for (let k = 0; k < free; k++) {
        logits[fixed + k] = point[intercepts + k] + kernels.dotRow(row, at.weights + 8 * k * size, size);
        largest = Math.max(largest, logits[fixed + k]);
      }
      let total = 0;
      for (let c = 0; c < classCount; c++) {
        odds[c] = Math.exp(logits[c] - largest);
        total += odds[c];
      }
      const weight = classWeights[labels[r]];
      loss += weight * (largest - logits[labels[r]] + Math.log(total));
      for (let k = 0; k < free; k++) {
        const slope = weight * (odds[fixed + k] / total - (fixed + k === labels[r] ? 1 : 0));
        kernels.addRow(slope, row, at.gradient + 8 * k * size, size);
        gradient[intercepts + k] += slope;
      }
    }
    gradient.set(f64.subarray(at.gradient / 8, at.gradient / 8 + intercepts));
    return loss;
  };

  const point = new Float64Array(free * (size + 1));
  const descend = minimiser(objective, point, { tolerance: TOLERANCE * labels.length, shouldStop });
  // Each call takes up to 500 steps.
  for (let calls = 0; calls < 4 && !descend(); ) calls++;
  const weights = Array.from({ length: free }, (_, k) => point.slice(k * size, (k + 1) * size));
  const intercepts = [...point.subarray(free * size)];
  return fixed
    ? { weights: [new Float64Array(size), ...weights], intercepts: [0, ...intercepts] }
    : { weights, intercepts };
}
