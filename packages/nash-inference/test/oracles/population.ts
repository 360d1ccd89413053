import fc from 'fast-check';
import { range, sum } from './games.js';
import { dot, solveSystem, subsets, times } from './linear.js';

export const scaled = (weights) => weights.map((weight) => weight / sum(weights));
export const weightsOf = (size, least = 0) =>
  fc
    .array(fc.integer({ min: least, max: 9 }), { minLength: size, maxLength: size })
    .filter((counts) => sum(counts) > 0)
    .map(scaled);

const coefficient = fc.constantFrom(0.02, 0.1, 0.3, 0.5, 1, 2, 5);

/** The inconsistency is a Gram matrix of any rank, 0 included. */
export const populationGames = (leastAgents = 1) =>
  fc.tuple(fc.integer({ min: 1, max: 6 }), fc.integer({ min: 0, max: 7 })).chain(([size, rank]) => {
    const position = fc.array(fc.integer({ min: -3, max: 3 }), { minLength: rank, maxLength: rank });
    return fc.record({
      agents: fc.integer({ min: leastAgents, max: 4 }),
      shares: weightsOf(size),
      inconsistency: fc
        .array(position, { minLength: size, maxLength: size })
        .map((all) => all.map((a) => all.map((b) => dot(a, b) / 10))),
      beta: fc.record({ attract: coefficient, consistency: coefficient, diversity: coefficient }),
    });
  });

export function utility({ shares, inconsistency, beta }, own, others) {
  return (
    beta.attract * dot(shares, own) -
    beta.consistency * dot(own, times(inconsistency, own)) -
    beta.diversity * sum(others.map((other) => dot(own, other)))
  );
}

/** The top of `gains·w − w·K·w / 2` on the simplex, from the stationary point of every face. */
export function bestOverSupports(gains, curvature) {
  const value = (weights) => dot(gains, weights) - dot(weights, times(curvature, weights)) / 2;
  const weights = subsets(gains.length)
    .flatMap((support) => {
      const system = [...support.map((i) => [...support.map((j) => curvature[i][j]), 1]), [...support.map(() => 1), 0]];
      const found = solveSystem(system, [...support.map((i) => gains[i]), 1]);
      return found ? [gains.map((_, i) => found[support.indexOf(i)] ?? 0)] : [];
    })
    .filter((point) => point.every((weight) => weight > -1e-12))
    .reduce((a, b) => (value(b) > value(a) ? b : a));
  return { weights, value };
}

export const commonCurvature = ({ agents, inconsistency, beta }) =>
  inconsistency.map((row, i) =>
    row.map((entry, j) => 2 * beta.consistency * entry + Number(i === j) * (agents - 1) * beta.diversity),
  );

/** The most that an agent gains by leaving `own`. */
export function deviationGain(game, own, others) {
  const gains = range(own.length).map(
    (i) => game.beta.attract * game.shares[i] - game.beta.diversity * sum(others.map((other) => other[i])),
  );
  const { weights } = bestOverSupports(gains, commonCurvature({ ...game, agents: 1 }));
  return utility(game, weights, others) - utility(game, own, others);
}
