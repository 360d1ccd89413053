import { axpy, dot } from '@theoremkit/core';

/** Gives the value at `point`, and writes the gradient there. */
export type Objective = (point: Float64Array, gradient: Float64Array) => number;

export interface Descent {
  /** Makes a function that multiplies by a guess at the inverse Hessian, at the point evaluated last. */
  precondition(): (vector: Float64Array) => Float64Array;
  /** The descent ends once a full step promises to gain less than this. */
  readonly tolerance: number;
  shouldStop(): boolean;
}

interface Step {
  readonly move: Float64Array;
  readonly gradientChange: Float64Array;
  readonly curvature: number;
}

/** A point, with the objective's value and gradient there. */
interface Place {
  readonly point: Float64Array;
  readonly value: number;
  readonly gradient: Float64Array;
}

const MOST_STEPS = 500;
const MEMORY = 20;
/** A guess costs several steps, and the Hessian changes less and less, so each lasts twice as long as the last. */
const STEPS_PER_GUESS = { first: 3, most: 8 };
const MOST_BACKTRACKS = 30;
const SUFFICIENT_GAIN = 1e-4;

/**
 * L-BFGS on top of a good guess at the Hessian. Each call of the function returned moves `point` to the minimum,
 * where the objective is also evaluated last, and gives false if the steps ran out first. What it has learnt of the
 * Hessian carries over to the next call, for which the objective may have changed a little.
 */
export function minimiser(objective: Objective, point: Float64Array, descent: Descent): () => boolean {
  const history: Step[] = [];
  let guess: ((vector: Float64Array) => Float64Array) | undefined;
  let [age, lifetime] = [0, STEPS_PER_GUESS.first];
  const visit = (at: Float64Array): Place => {
    const gradient = new Float64Array(at.length);
    return { point: at, value: objective(at, gradient), gradient };
  };

  return () => {
    let here = visit(point);
    for (let count = 0; count < MOST_STEPS; count++) {
      if (descent.shouldStop()) return true;
      if (age === lifetime) [guess, age, lifetime] = [undefined, 0, Math.min(2 * lifetime, STEPS_PER_GUESS.most)];
      guess ??= descent.precondition();
      const direction = newtonDirection(here.gradient, history, guess);
      if (count > 0 && dot(here.gradient, direction) < 2 * descent.tolerance) return true;
      const next = backtrack(here, direction, visit);
      if (!next) {
        visit(point);
        return true;
      }
      const [move, gradientChange] = [axpy(-1, point, next.point), axpy(-1, here.gradient, next.gradient)];
      const curvature = dot(move, gradientChange);
      // The objective is not convex, and a step along which it curves down says nothing that BFGS can use.
      if (curvature > 0 && history.push({ move, gradientChange, curvature }) > MEMORY) history.shift();
      point.set(next.point);
      here = next;
      age++;
    }
    return false;
  };
}

/** The first place against `direction` that gains enough, unless nothing is left to gain but rounding. */
function backtrack(from: Place, direction: Float64Array, visit: (point: Float64Array) => Place): Place | undefined {
  const promised = dot(from.gradient, direction);
  for (let tries = 0, length = 1; tries < MOST_BACKTRACKS && promised > 0; tries++) {
    const next = visit(axpy(-length, direction, from.point));
    if (next.value <= from.value - SUFFICIENT_GAIN * length * promised) return next;
    const parabola = (promised * length) / (2 * (next.value - from.value + promised * length));
    length *= Math.min(0.5, Math.max(0.05, parabola || 0));
  }
  return undefined;
}

/** Nocedal's two loops. */
function newtonDirection(
  gradient: Float64Array,
  history: readonly Step[],
  guess: (vector: Float64Array) => Float64Array,
): Float64Array {
  const rest = gradient.slice();
  const amounts = history.toReversed().map(({ move, gradientChange, curvature }) => {
    const amount = dot(move, rest) / curvature;
    axpy(-amount, gradientChange, rest, rest);
    return amount;
  });
  const direction = guess(rest);
  for (const { move, gradientChange, curvature } of history) {
    axpy((amounts.pop() as number) - dot(gradientChange, direction) / curvature, move, direction, direction);
  }
  return direction;
}
