import { type ColumnOption, type Label, type TableInput, TheoremkitError } from '@theoremkit/core';
import {
  checkOptions,
  columnSource,
  formatCount,
  MISSING_CODE,
  type OptionRules,
  plural,
  quote,
  resolveWeights,
  rule,
} from '@theoremkit/core/internal';
import { indices } from '../game/game.js';
import { type OutcomeCodes, outcomeReader } from './outcomes.js';
import { checkRankable, type NashRanking, nashRanking } from './ranking.js';
import { Roster, spelling } from './roster.js';
import { resolveVoteColumns, type VoteColumns } from './vote-columns.js';

export interface RankVotesOptions extends VoteColumns, OutcomeCodes {
  /** A row of weight 3 counts as three votes. Default: 1 for every row. */
  weights?: ColumnOption;
  /** Keep apart names that differ only in case or spacing. Default: `false`. */
  exactText?: boolean;
}

export interface VoteRanking extends NashRanking {
  readonly rows: number;
  /** Those that lack a candidate or a winner, or compare a candidate with itself. */
  readonly excludedRows: number;
  /** Entry (i, j) is how many votes compared candidates i and j. */
  readonly votes: number[][];
}

const FEW_VOTES = 10;
const CODES = {
  expected: 'a value or an array of values',
  accepts: (value: unknown) => [value].flat().every((code) => ['string', 'number', 'boolean'].includes(typeof code)),
};
const RULES: OptionRules<RankVotesOptions> = {
  first: rule.column,
  second: rule.column,
  winner: rule.column,
  firstWins: CODES,
  secondWins: CODES,
  tie: CODES,
  weights: rule.column,
  exactText: rule.boolean,
};

/**
 * `nashRanking` of the shares of votes that each candidate won against each other. A tie counts half for each.
 * @example rankVotes([{ first: 'tea', second: 'coffee', winner: 'tea' }]).ranking[0].candidate; // 'tea'
 */
export function rankVotes(data: TableInput, options: RankVotesOptions = {}): VoteRanking {
  checkOptions(options, RULES);
  const { exactText = false } = options;
  const source = columnSource(data);
  if (source.rowCount === 0) throw new TheoremkitError('INVALID_DATA', 'The data has no rows.');
  const columns = resolveVoteColumns(source, options);
  const { first, second, winner } = columns;

  const [firstNames, secondNames] = [first, second].map(({ categories }) =>
    categories.map((label) => spelling(label, exactText)),
  );
  const complete = Int32Array.from(indices(source.rowCount)).filter(
    (row) =>
      first.codes[row] !== MISSING_CODE && second.codes[row] !== MISSING_CODE && winner.codes[row] !== MISSING_CODE,
  );
  const rows = complete.filter((row) => firstNames[first.codes[row]] !== secondNames[second.codes[row]]);
  if (rows.length === 0) {
    const wanted = `two different candidates in ${quote(first.name)} and ${quote(second.name)}, and a winner in ${quote(winner.name)}`;
    throw new TheoremkitError('INVALID_DATA', `None of the ${plural(source.rowCount, 'row')} has ${wanted}.`);
  }
  const roster = new Roster([first, second], rows, exactText);
  const size = roster.candidates.length;
  checkRankable(size);

  const weights = options.weights === undefined ? undefined : resolveWeights(source, options.weights, rows);
  const [firsts, seconds] = [roster.indicesOf(first), roster.indicesOf(second)];
  const scoreOf = outcomeReader(columns, rows, roster, options);
  const wins = indices(size).map(() => new Float64Array(size));
  for (let k = 0; k < rows.length; k++) {
    const [i, j] = [firsts[first.codes[rows[k]]], seconds[second.codes[rows[k]]]];
    const [score, weight] = [scoreOf(rows[k]), weights?.[k] ?? 1];
    wins[i][j] += weight * score;
    wins[j][i] += weight * (1 - score);
  }

  const votes = wins.map((row, i) => Array.from(row, (won, j) => won + wins[j][i]));
  const shares = wins.map((row, i) => row.map((won, j) => won / votes[i][j]));
  const ranking = nashRanking(shares, { candidates: roster.candidates });
  const leftOut = (count: number, why: string): string[] =>
    count > 0 ? [`Left out ${plural(count, 'row')} ${why}.`] : [];
  const warnings = [
    ...leftOut(source.rowCount - complete.length, 'without both candidates and a winner'),
    ...leftOut(complete.length - rows.length, 'with one candidate on both sides'),
    ...roster.warnings,
    ...ranking.warnings,
    ...thinEvidence(ranking.candidates, ranking.probabilities, votes),
  ];
  return { rows: rows.length, excludedRows: source.rowCount - rows.length, ...ranking, votes, warnings };
}

/** The gap takes the shares as exact, so a lucky newcomer can top the lottery. */
function thinEvidence(
  candidates: readonly Label[],
  probabilities: readonly number[],
  votes: readonly number[][],
): string[] {
  let fewest = { count: FEW_VOTES, i: -1, j: -1 };
  for (const [i, row] of votes.entries()) {
    for (const [j, count] of row.entries())
      if (probabilities[i] > 0 && count > 0 && count < fewest.count) fewest = { count, i, j };
  }
  if (fewest.count === FEW_VOTES) return [];
  const pair = `${quote(candidates[fewest.i])} and ${quote(candidates[fewest.j])}`;
  return [`The lottery rests on few votes: ${pair} have ${formatCount(fewest.count)}. More votes may change it.`];
}
