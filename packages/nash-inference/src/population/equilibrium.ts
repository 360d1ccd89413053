import type { Label } from '@theoremkit/core';
import { type Incentives, type Population, type PopulationGame, readPopulation } from './game.js';
import { commonProblem, isUnique, regretOf, utilityOf } from './incentives.js';
import { advantagesAt, maximise } from './quadratic.js';

export interface PopulationEquilibrium {
  /** The weight that every agent gives each group. */
  readonly weights: number[];
  /** The groups that get no weight. */
  readonly excluded: Label[];
  /** For each group, the bonus that it lacks to get any weight. It is 0 for a group that has some. */
  readonly slack: number[];
  /** Whether this is proved to be the only equilibrium. If not, agents may specialise: try `bestResponseDynamics`. */
  readonly unique: boolean;
  /** The most that one agent could gain by acting otherwise. It is 0 but for rounding. */
  readonly regret: number;
}

/** The equilibrium in which all agents act alike, and the groups that it leaves out. */
export function equilibrium(game: PopulationGame): PopulationEquilibrium {
  return equilibriumOf(readPopulation(game), game.beta);
}

export function equilibriumOf(population: Population, beta: Incentives): PopulationEquilibrium {
  const problem = commonProblem(population, beta);
  const weights = maximise(problem);
  const others = weights.map((weight) => (population.agents - 1) * weight);
  return {
    weights: Array.from(weights),
    excluded: excludedBy(population, weights),
    slack: Array.from(advantagesAt(problem, weights), (advantage, i) => (weights[i] > 0 ? 0 : Math.max(0, -advantage))),
    unique: isUnique(population, beta),
    regret: regretOf(utilityOf(population, beta, others), weights),
  };
}

const NO_WEIGHT = 1e-12;

export function excludedBy({ groups }: Population, weights: Float64Array): Label[] {
  return groups.filter((_, i) => weights[i] < NO_WEIGHT);
}
