// Preconditioned L-BFGS with Armijo backtracking. O(memory · parameters) a step, besides the objective and the
// preconditioner.

import { axpy, dot } from './algebra/vector-products.js';

/** Gives the value at `point`, and writes the gradient there. */
export type Objective = (point: Float64Array, gradient: Float64Array) => number;

export interface Descent {
  /**
   * Makes a function that multiplies by an approximate inverse Hessian, at the point evaluated last.
   * Default: a multiple of the identity, from the curvature along the last step.
   */
  precondition?(): (vector: Float64Array) => Float64Array;
  /** The descent ends once a full step promises to gain less than this. */
  readonly tolerance: number;
  shouldStop(): boolean;
}

interface CurvaturePair {
  readonly move: Float64Array;
  readonly gradientChange: Float64Array;
  readonly curvature: number;
}

/** A point, with the objective's value and gradient there. */
interface Iterate {
  readonly point: Float64Array;
  readonly value: number;
  readonly gradient: Float64Array;
}

const MOST_STEPS = 500;
const MEMORY = 20;
/**
 * A preconditioner costs several steps, and the Hessian changes less and less, so each lasts twice as long as the last.
 */
const STEPS_PER_PRECONDITIONER = { first: 3, most: 8 };
const MOST_BACKTRACKS = 30;
const ARMIJO_CONSTANT = 1e-4;

/**
 * Each call of the function returned moves `point` to the minimum, where the objective is also evaluated last, and
 * gives false if the steps ran out first. The curvature pairs carry over to the next call, for which the objective may
 * have changed a little.
 */
export function minimiser(objective: Objective, point: Float64Array, descent: Descent): () => boolean {
  const history: CurvaturePair[] = [];
  let preconditioner: ((vector: Float64Array) => Float64Array) | undefined;
  let [age, lifetime] = [0, STEPS_PER_PRECONDITIONER.first];
  const evaluate = (at: Float64Array): Iterate => {
    const gradient = new Float64Array(at.length);
    return { point: at, value: objective(at, gradient), gradient };
  };

  return () => {
    let here = evaluate(point);
    for (let count = 0; count < MOST_STEPS; count++) {
      if (descent.shouldStop()) return true;
      if (age === lifetime)
        [preconditioner, age, lifetime] = [undefined, 0, Math.min(2 * lifetime, STEPS_PER_PRECONDITIONER.most)];
      preconditioner ??= descent.precondition?.() ?? ((vector) => scaledByCurvature(vector, history.at(-1)));
      const direction = twoLoopDirection(here.gradient, history, preconditioner);
      if (count > 0 && dot(here.gradient, direction) < 2 * descent.tolerance) return true;
      const next = backtrack(here, direction, evaluate);
      if (!next) {
        evaluate(point);
        return true;
      }
      const [move, gradientChange] = [axpy(-1, point, next.point), axpy(-1, here.gradient, next.gradient)];
      const curvature = dot(move, gradientChange);
      // The objective need not be convex, and a step along which it curves down says nothing that BFGS can use.
      if (curvature > 0 && history.push({ move, gradientChange, curvature }) > MEMORY) history.shift();
      point.set(next.point);
      here = next;
      age++;
    }
    return false;
  };
}

/** The first point against `direction` that meets the Armijo condition, unless nothing is left to gain but rounding. */
function backtrack(
  from: Iterate,
  direction: Float64Array,
  evaluate: (point: Float64Array) => Iterate,
): Iterate | undefined {
  const decrease = dot(from.gradient, direction);
  for (let tries = 0, length = 1; tries < MOST_BACKTRACKS && decrease > 0; tries++) {
    const next = evaluate(axpy(-length, direction, from.point));
    if (next.value <= from.value - ARMIJO_CONSTANT * length * decrease) return next;
    const parabola = (decrease * length) / (2 * (next.value - from.value + decrease * length));
    length *= Math.min(0.5, Math.max(0.05, parabola || 0));
  }
  return undefined;
}

function scaledByCurvature(vector: Float64Array, last: CurvaturePair | undefined): Float64Array {
  const scale = last ? last.curvature / dot(last.gradientChange, last.gradientChange) : 1;
  for (let i = 0; i < vector.length; i++) vector[i] *= scale;
  return vector;
}

/** The two-loop recursion. */
function twoLoopDirection(
  gradient: Float64Array,
  history: readonly CurvaturePair[],
  preconditioner: (vector: Float64Array) => Float64Array,
): Float64Array {
  const rest = gradient.slice();
  const alphas = history.toReversed().map(({ move, gradientChange, curvature }) => {
    const alpha = dot(move, rest) / curvature;
    axpy(-alpha, gradientChange, rest, rest);
    return alpha;
  });
  const direction = preconditioner(rest);
  for (const { move, gradientChange, curvature } of history) {
    axpy((alphas.pop() as number) - dot(gradientChange, direction) / curvature, move, direction, direction);
  }
  return direction;
}
