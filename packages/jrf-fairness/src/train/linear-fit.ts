// Fits linear predictors to a loss on their logits, with an L2 (ridge) penalty, by preconditioned L-BFGS.
// O(rows · features) for each evaluation.

import { minimiser } from '@theoremkit/core/internal/numeric';
import { type Design, linearGradient, linearPredictor } from '../model/design.js';
import { hessianPreconditioner } from './preconditioner.js';

/** A loss on one or more logits for each row. */
export interface LogitLoss {
  /** Filled by the descent. */
  readonly logits: readonly Float64Array[];
  /** The loss's derivative in each logit, filled by `evaluate`. */
  readonly partials: readonly Float64Array[];
  evaluate(): number;
  /** For each row, about the loss's second derivative in its `k`th logit, as last evaluated. */
  curvatures(k: number): Float64Array;
}

/** What every optimisation of one fit shares. */
export interface SolverContext {
  /** The L2 penalty on half a squared weight, against the loss summed over the rows. */
  readonly ridge: number;
  readonly effectiveRows: number;
  shouldStop(): boolean;
  /** Called when a descent runs out of steps. */
  onUnfinished(): void;
}

/** In the summed log-likelihood, to which overfitting alone adds ½ for each parameter. */
const NEGLIGIBLE_GAIN = 1e-4;

/**
 * Returns a function that moves `parameters` to the least `loss` plus ridge, as the loss then is.
 * They are those of `linearPredictor`, for each logit in turn.
 */
export function linearFitter(
  design: Design,
  loss: LogitLoss,
  parameters: Float64Array,
  context: SolverContext,
): () => void {
  const size = design.width + 1;
  const ridge = context.ridge / context.effectiveRows;
  const block = (values: Float64Array, k: number): Float64Array => values.subarray(k * size, (k + 1) * size);

  const objective = (point: Float64Array, gradient: Float64Array): number => {
    for (const [k, logits] of loss.logits.entries()) linearPredictor(design, block(point, k), logits);
    let value = loss.evaluate();
    for (const [k, partials] of loss.partials.entries()) linearGradient(design, partials, block(gradient, k));
    for (let i = 0; i < point.length; i++) {
      if (i % size === design.width) continue;
      value += (ridge / 2) * point[i] ** 2;
      gradient[i] += ridge * point[i];
    }
    return value;
  };
  const precondition = (): ((vector: Float64Array) => Float64Array) => {
    const solvers = loss.logits.map((_, k) => hessianPreconditioner(design, loss.curvatures(k), ridge));
    return (vector) => {
      const solved = new Float64Array(vector.length);
      for (const [k, solve] of solvers.entries()) block(solved, k).set(solve(block(vector, k)));
      return solved;
    };
  };
  const tolerance = (NEGLIGIBLE_GAIN * parameters.length) / context.effectiveRows;
  const minimise = minimiser(objective, parameters, { precondition, tolerance, shouldStop: context.shouldStop });
  return () => {
    if (!minimise()) context.onUnfinished();
  };
}
