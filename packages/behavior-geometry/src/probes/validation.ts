import type { Label } from '@theoremkit/core';

/** On held-out models, in the scores' units. Where probes are random, these are means over several draws. */
export interface Accuracy {
  /** The mean absolute error. */
  readonly error: number;
  /** The mean of estimate less truth. */
  readonly bias: number;
  /** The share of intervals that held the truth, and their mean half-width. `null` with too few models to calibrate. */
  readonly coverage: number | null;
  readonly halfWidth: number | null;
  /** The error of the plain mean of as many random items. */
  readonly sampleMeanError: number;
  /** The error of the method `chosen`. */
  readonly chosenError: number;
}

export interface CurvePoint extends Accuracy {
  readonly count: number;
}

/** How well estimates find the models above a threshold. The areas are `null` if there is none. */
export interface Detection {
  readonly threshold: number;
  /** The share of models above it, which is the area that chance gives. */
  readonly prevalence: number;
  /** The area under the precision-recall curve. */
  readonly auprc: number | null;
  readonly sampleMeanAuprc: number | null;
}

/** Each fold of models, estimated from the others. */
export interface Validation extends Accuracy {
  readonly folds: number;
  /** Whether whole families were held out. */
  readonly byFamily: boolean;
  /** The error of asking nothing, and guessing the other folds' median. */
  readonly noProbeError: number;
  /** The best 30% of the models, estimated from the weakest half. */
  readonly frontier: Accuracy;
  /** Other numbers of probes, and this one. */
  readonly curve: readonly CurvePoint[];
  /** With `threshold`. */
  readonly detection: Detection | null;
  /** Each model's estimate, from one draw. */
  readonly heldOut: readonly { readonly model: Label; readonly score: number; readonly estimate: number }[];
}
