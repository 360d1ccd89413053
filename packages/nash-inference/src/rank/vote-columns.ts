import { type CategoricalColumn, type ColumnOption, TheoremkitError } from '@theoremkit/core';
import { asCategorical, type ColumnSource, quoteList, resolveColumn } from '@theoremkit/core/internal';

/** Which columns hold the votes. The defaults are columns with the usual names, or else the only three. */
export interface VoteColumns {
  /** One candidate of each vote. */
  first?: ColumnOption;
  /** The other. */
  second?: ColumnOption;
  /** Who won: a candidate, a side such as `a` or `model_b`, or a tie. It may be `first` itself, as in winner, loser. */
  winner?: ColumnOption;
}

// Without case, spaces or punctuation.
export const SIDE_NAMES = [
  ['first', 'second'],
  ['a', 'b'],
  ['modela', 'modelb'],
  ['model1', 'model2'],
  ['candidatea', 'candidateb'],
  ['candidate1', 'candidate2'],
  ['player1', 'player2'],
  ['left', 'right'],
  ['home', 'away'],
  ['white', 'black'],
  ['winner', 'loser'],
];
const WINNER_NAMES = ['winner', 'preferred', 'preference', 'choice', 'vote', 'verdict', 'result', 'outcome'];

export function bare(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

/** The names of the three columns, as far as they can be told from the header. */
export function guessVoteColumns(names: readonly string[]): Record<keyof VoteColumns, string | undefined> {
  const named = (wanted: string): string | undefined => names.find((name) => bare(name) === wanted);
  const sides = SIDE_NAMES.map((pair) => pair.map(named)).find(([first, second]) => first && second);
  const winner = WINNER_NAMES.map(named).find(Boolean);
  if (names.length !== 3) return { first: sides?.[0], second: sides?.[1], winner };
  const [first, second] = sides ?? names.filter((name) => name !== winner);
  return { first, second, winner: winner ?? names.find((name) => name !== first && name !== second) };
}

export function resolveVoteColumns(
  source: ColumnSource,
  options: VoteColumns,
): Record<keyof VoteColumns, CategoricalColumn> {
  const guessed = guessVoteColumns(source.names);
  const resolve = (option: keyof VoteColumns): CategoricalColumn => {
    const column = options[option] ?? guessed[option];
    if (column !== undefined) return asCategorical(resolveColumn(source, column, option));
    throw new TheoremkitError(
      'UNKNOWN_COLUMN',
      `A vote needs two candidates and a winner. Name their columns with \`first\`, \`second\` and \`winner\`. The columns are ${quoteList(source.names, 30)}.`,
    );
  };
  return { first: resolve('first'), second: resolve('second'), winner: resolve('winner') };
}
