import { type Label, type Matrix, type MatrixInput, TheoremkitError, toMatrix } from '@theoremkit/core';
import { symmetricEigen } from '@theoremkit/core/internal/numeric';
import {
  checkOptions,
  checkValue,
  isList,
  isRecord,
  type OptionRule,
  type OptionRules,
  rule,
} from '@theoremkit/core/internal/options';
import { plural } from '@theoremkit/core/internal/text';
import { indices, readWeights } from '../game/game.js';

/** How much an agent cares for each incentive. All are at least 0, and only their ratios matter. */
export interface Incentives<Own = number> {
  /** For speaking for large groups. */
  attract: Own;
  /** For not mixing groups that disagree. */
  consistency: Own;
  /** For differing from the other agents. */
  diversity: number;
}

/**
 * Each agent picks weights w over the groups, for the utility
 * `attract · sharesᵀw + bonusᵀw − consistency · wᵀ inconsistency w − diversity · Σ wᵀ(another agent's w)`.
 */
export interface PopulationGame<Own = number> {
  /** How many models there are. */
  agents: number;
  /** Each group's size, as shares or counts. */
  shares: ArrayLike<number>;
  /** A symmetric positive semidefinite matrix, such as that of `inconsistencyFrom`. */
  inconsistency: MatrixInput;
  beta: Incentives<Own>;
  /** A payment for each unit of weight on each group. Default: none. */
  bonus?: ArrayLike<number>;
  /** The groups' names. Default: 0, 1, 2, … */
  groups?: readonly Label[];
}

/** A checked game, without its incentives. */
export interface Population {
  readonly agents: number;
  readonly groups: Label[];
  readonly shares: Float64Array;
  readonly bonus: Float64Array;
  readonly inconsistency: Matrix;
  /** The least eigenvalue of `inconsistency` on vectors that add up to 0. */
  readonly leastCurvature: number;
}

export const COEFFICIENT: OptionRule = rule.number(0, 1e100);
const ROUNDING = 1e-9;

const RULES: OptionRules<PopulationGame> = {
  agents: rule.integer(1, 1e9),
  shares: { expected: 'an array that is not empty', accepts: (value) => isList(value) && value.length > 0 },
  inconsistency: { expected: 'a matrix', accepts: (value) => isList(value) || isRecord(value) },
  beta: { expected: 'an object with attract, consistency and diversity', accepts: isRecord },
  bonus: {
    expected: 'an array of finite numbers',
    accepts: (value) => isList(value) && Array.from(value).every(Number.isFinite),
  },
  groups: { expected: 'an array of names', accepts: Array.isArray },
};

/** `own` is the rule for the two coefficients that may differ between agents. */
export function readPopulation<Own>(game: PopulationGame<Own>, own: OptionRule = COEFFICIENT): Population {
  checkOptions<PopulationGame<Own>>(game, RULES);
  for (const name of ['agents', 'shares', 'inconsistency', 'beta'] as const) checkValue(name, game[name], RULES[name]);
  const rules = { attract: own, consistency: own, diversity: COEFFICIENT };
  checkOptions(game.beta, rules);
  for (const name of ['attract', 'consistency', 'diversity'] as const)
    checkValue(`beta.${name}`, game.beta[name], rules[name]);

  const size = game.shares.length;
  const { agents, groups = indices(size), bonus = new Float64Array(size) } = game;
  const inconsistency = toMatrix(game.inconsistency);
  const sizes = {
    '`groups`': groups.length,
    '`bonus`': bonus.length,
    'A row of `inconsistency`': inconsistency.columns,
    'A column of `inconsistency`': inconsistency.rows,
  };
  for (const [name, length] of Object.entries(sizes)) {
    if (length !== size)
      throw new TheoremkitError(
        'SHAPE_MISMATCH',
        `${name} has ${plural(length, 'value')}, but \`shares\` has ${size}.`,
      );
  }
  const shares = readWeights(game.shares, size, '`shares`');
  return {
    agents,
    groups: [...groups],
    shares,
    bonus: Float64Array.from(bonus),
    inconsistency,
    leastCurvature: leastCurvatureOf(inconsistency),
  };
}

function leastCurvatureOf(matrix: Matrix): number {
  const { rows: size, values } = matrix;
  const spectrum = eigenvalues(matrix);
  const [largest, least] = [Math.max(spectrum[0], -spectrum[size - 1]), spectrum[size - 1]];
  if (least < -ROUNDING * largest) {
    throw new TheoremkitError(
      'NOT_POSITIVE_DEFINITE',
      `\`inconsistency\` must be positive semidefinite, but has the eigenvalue ${least.toPrecision(3)}. If it holds distances, put the sum of each row on the diagonal.`,
    );
  }
  if (size === 1) return Infinity;
  // Centring removes the direction of all ones. The last term puts it back above every other eigenvalue.
  const means = indices(size).map((i) => values.subarray(i * size, (i + 1) * size).reduce((a, b) => a + b) / size);
  const mean = means.reduce((a, b) => a + b) / size;
  const centred = values.map(
    (value, k) => value - (means[Math.floor(k / size)] + means[k % size]) + mean + (2 * largest) / size,
  );
  const curvature = eigenvalues({ ...matrix, values: centred })[size - 1];
  return curvature > ROUNDING * largest ? curvature : 0;
}

function eigenvalues(matrix: Matrix): Float64Array {
  try {
    return symmetricEigen(matrix).values;
  } catch (cause) {
    if (!(cause instanceof TheoremkitError)) throw cause;
    throw new TheoremkitError(cause.code, `\`inconsistency\`: ${cause.message}`, { cause });
  }
}
