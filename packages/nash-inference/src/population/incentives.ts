import type { Matrix } from '@theoremkit/core';
import type { Incentives, Population } from './game.js';
import { maximise, type Quadratic, valueAt } from './quadratic.js';

/** One agent's utility, given the sum of the other agents' weights. */
export function utilityOf(population: Population, beta: Incentives, others: Float64Array): Quadratic {
  const { shares, bonus } = population;
  return {
    gains: shares.map((share, i) => beta.attract * share + bonus[i] - beta.diversity * others[i]),
    curvature: curvatureOf(population, 2 * beta.consistency, 0),
  };
}

/** The function whose top is the equilibrium in which all agents act alike. */
export function commonProblem(population: Population, beta: Incentives): Quadratic {
  const { gains } = utilityOf(population, beta, new Float64Array(population.shares.length));
  return { gains, curvature: curvatureOf(population, 2 * beta.consistency, (population.agents - 1) * beta.diversity) };
}

/** The most that an agent with these weights could gain by changing them. */
export function regretOf(utility: Quadratic, weights: Float64Array): number {
  return Math.max(0, valueAt(utility, maximise(utility)) - valueAt(utility, weights));
}

/** Whether no other equilibrium can exist, as the game's potential is strictly concave. */
export function isUnique({ agents, leastCurvature }: Population, { consistency, diversity }: Incentives): boolean {
  return leastCurvature === Infinity || 2 * consistency * leastCurvature > (agents > 1 ? diversity * (1 + 1e-9) : 0);
}

function curvatureOf({ inconsistency }: Population, factor: number, diagonal: number): Matrix {
  const stride = inconsistency.rows + 1;
  return {
    ...inconsistency,
    values: inconsistency.values.map((value, k) => factor * value + (k % stride === 0 ? diagonal : 0)),
  };
}
