import { type Label, type MatrixInput, TheoremkitError, toMatrix } from '@theoremkit/core';
import { checkOptions, formatCount, isList, type OptionRules, plural, quote } from '@theoremkit/core/internal';
import { certify, type Game, indices, type Lottery, readGame } from '../game/game.js';
import { evenestAmong } from '../game/max-entropy.js';
import { findCycles } from './cycles.js';

export interface NashRankingOptions {
  /** A name for each row. Default: 0, 1, 2, … */
  candidates?: readonly Label[];
}

export interface RankedCandidate {
  readonly candidate: Label;
  /** 1 for those in the lottery, 2 for those in the lottery of the rest, and so on. */
  readonly tier: number;
  /** In the lottery of its own tier. */
  readonly probability: number;
  /** Its mean chance against the candidates that it was compared with; `null` if there are none. */
  readonly winRate: number | null;
}

/** Candidates that each beat all the others of the group, directly or through a chain. */
export interface Cycle {
  readonly members: Label[];
  /** Each beats the next, and the last beats the first. */
  readonly example: Label[];
}

/** The maximum-entropy equilibrium, with `probabilities` in the order of `candidates`, and the ranking below it. */
export interface NashRanking extends Lottery {
  readonly candidates: Label[];
  /** Best first. */
  readonly ranking: RankedCandidate[];
  readonly cycles: Cycle[];
  /** They count as ties. */
  readonly uncomparedPairs: [Label, Label][];
  /** The gap if every pair that was never compared went against the lottery. */
  readonly worstCaseGap: number;
  /** Entry (i, j) is the probability that candidate i beats candidate j; `null` if they were never compared. */
  readonly preferences: (number | null)[][];
  readonly warnings: readonly string[];
}

const MOST_RANKED = 2000;

const RULES: OptionRules<NashRankingOptions> = {
  candidates: {
    expected: 'an array of different names',
    accepts: (value) =>
      Array.isArray(value) &&
      new Set(value).size === value.length &&
      value.every((label) => ['string', 'number', 'boolean'].includes(typeof label)),
  },
};

/**
 * Ranks candidates in tiers: those in the equilibrium, then those in the equilibrium of the rest, and so on. Unlike a
 * ranking by win rate or rating, the top tier does not change when candidates that lose to it are added.
 * @param preferences As for `solveNash`, but a pair that was never compared may be `null` or NaN on both sides.
 */
export function nashRanking(
  preferences: MatrixInput | readonly (readonly (number | null)[])[],
  options: NashRankingOptions = {},
): NashRanking {
  checkOptions(options, RULES);
  const { game, known } = readIncomplete(preferences);
  const { size } = game;
  const everyone = indices(size);
  const candidates = [...(options.candidates ?? everyone)];
  if (candidates.length !== size) {
    throw new TheoremkitError(
      'SHAPE_MISMATCH',
      `\`candidates\` has ${plural(candidates.length, 'name')} for ${plural(size, 'row')}.`,
    );
  }

  const winRates = known.map((row, i) => {
    const chances = row.filter((chance, j): chance is number => chance !== null && j !== i);
    return chances.length > 0 ? chances.reduce((a, b) => a + b) / chances.length : null;
  });
  const tiers = tiersOf(game, winRates);
  const top = new Float64Array(size);
  for (const { index, tier, probability } of tiers) if (tier === 1) top[index] = probability;

  const uncomparedPairs = everyone.flatMap((i) =>
    everyone.filter((j) => j > i && known[i][j] === null).map((j): [Label, Label] => [candidates[i], candidates[j]]),
  );
  const lottery = certify(game, top);
  const worstMargins = known.map((row) =>
    row.reduce((total: number, chance, j) => total + top[j] * ((chance ?? 1) - 0.5), 0),
  );
  const worstCaseGap = uncomparedPairs.length > 0 ? Math.max(lottery.gap, 2 * Math.max(...worstMargins)) : lottery.gap;
  const named = (members: number[]): Label[] => members.map((index) => candidates[index]);
  return {
    candidates,
    ...lottery,
    ranking: tiers.map(({ index, ...place }) => ({ candidate: candidates[index], ...place, winRate: winRates[index] })),
    cycles: findCycles(
      game,
      tiers.map(({ index }) => index),
    ).map(({ members, example }) => ({ members: named(members), example: named(example) })),
    uncomparedPairs,
    worstCaseGap,
    preferences: known,
    warnings: uncomparedPairs.length > 0 ? [describeUncompared(uncomparedPairs, size, worstCaseGap)] : [],
  };
}

function readIncomplete(preferences: unknown): { game: Game; known: (number | null)[][] } {
  const withNaN = (row: unknown): unknown => (Array.isArray(row) ? row.map((chance) => chance ?? NaN) : row);
  const { rows, columns, values } = toMatrix(
    (isList(preferences) ? Array.from(preferences, withNaN) : preferences) as MatrixInput,
  );
  checkRankable(rows);
  const isUnknown = (i: number, j: number): boolean =>
    Number.isNaN(values[i * columns + j]) && Number.isNaN(values[j * columns + i]);
  const filled = values.map((chance, k) => (isUnknown(Math.floor(k / columns), k % columns) ? 0.5 : chance));
  const game = readGame({ rows, columns, values: filled });
  const everyone = indices(rows);
  return {
    game,
    known: everyone.map((i) => everyone.map((j) => (i !== j && isUnknown(i, j) ? null : filled[i * rows + j]))),
  };
}

export function checkRankable(count: number): void {
  if (count <= MOST_RANKED) return;
  throw new TheoremkitError(
    'LIMIT_EXCEEDED',
    `There are ${formatCount(count)} candidates, and at most ${formatCount(MOST_RANKED)} can be ranked.`,
  );
}

function tiersOf(
  game: Game,
  winRates: readonly (number | null)[],
): { index: number; tier: number; probability: number }[] {
  const places: ReturnType<typeof tiersOf> = [];
  let left = indices(game.size).sort((a, b) => (winRates[b] ?? 0) - (winRates[a] ?? 0));
  for (let tier = 1; left.length > 0; tier++) {
    const weights = evenestAmong(game, left);
    // Compared at the precision of the weights, so that equal ones stay in the order of their win rates.
    const members = left
      .filter((index) => weights[index] > 0)
      .sort((a, b) => Math.round(1e5 * (weights[b] - weights[a])));
    places.push(...members.map((index) => ({ index, tier, probability: weights[index] })));
    left = left.filter((index) => !(weights[index] > 0));
  }
  return places;
}

function describeUncompared(pairs: readonly [Label, Label][], size: number, worstCaseGap: number): string {
  const which = `${formatCount(pairs.length)} of ${plural((size * (size - 1)) / 2, 'pair')}, such as ${pairs[0].map(quote).join(' and ')}`;
  const effect =
    worstCaseGap > 1e-6
      ? `If they all went against the lottery, its gap would be ${worstCaseGap.toPrecision(2)}.`
      : 'No result of theirs could beat the lottery, but the lower tiers may change.';
  return `Never compared, and counted as ties: ${which}. ${effect}`;
}
