import { logitsOf } from '../classify/linear.js';
import type { FeatureMap } from '../decode/features.js';
import { featuresOf, type Trainer, type Weights } from '../decode/trainer.js';
import type { Study } from '../study/read-study.js';
import type { Fold } from './splits.js';

/** Each window's score for each class, once it has been held out. */
export type HeldOut = (readonly number[] | undefined)[];

/** For each labelling of all windows: what the training windows teach, and the test windows' scores by it. */
export function* runFold(
  { windows }: Study,
  { train, test }: Fold,
  trainer: Trainer,
  labellings: readonly (readonly number[])[],
): Generator<{ weights: Weights; logits: number[][] } | null> {
  const valuesOf = (indices: readonly number[]): Float32Array[] => indices.map((i) => windows[i].values);
  const fit = trainer.prepare(valuesOf(train));
  let tested: { features: FeatureMap; rows: Float32Array[] } | undefined;
  for (const labels of labellings) {
    const fitted = fit(train.map((i) => labels[i]));
    if (!fitted) {
      yield null;
      continue;
    }
    const { weights, features } = fitted;
    // The tangent space does not depend on the labels.
    if (tested?.features !== features) tested = { features, rows: featuresOf(valuesOf(test), features) };
    yield { weights, logits: tested.rows.map((row) => logitsOf(weights, row)) };
  }
}
