import { type CategoricalColumn, type ColumnOption, TheoremkitError } from '@theoremkit/core';
import {
  asCategorical,
  type ColumnSource,
  findName,
  quoteList,
  requireName,
  resolveColumn,
} from '@theoremkit/core/internal';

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

/** The columns that `options` leaves open, as far as they can be told from the rest of the header. */
function guessVoteColumns(
  names: readonly string[],
  options: VoteColumns & { weights?: ColumnOption },
): Record<keyof VoteColumns, ColumnOption | undefined> {
  const nameOf = (column?: ColumnOption): string | undefined =>
    typeof column === 'string' ? findName(column, names) : undefined;
  const usable = names.filter((name) => name !== nameOf(options.weights));
  const named = (wanted: string): string | undefined => usable.find((name) => bare(name) === wanted);
  const winner = options.winner ?? WINNER_NAMES.map(named).find(Boolean);
  const sides = SIDE_NAMES.map((pair) => pair.map(named)).find(([first, second]) => first && second);
  const pool: (string | undefined)[] =
    sides ?? (usable.length === 3 ? usable.filter((name) => name !== nameOf(winner)) : []);
  const given = [options.first, options.second].filter((column) => column !== undefined).map(nameOf);
  // A side that is none of the expected ones says nothing of where the other is.
  const free = given.every((name) => pool.includes(name)) ? pool.filter((name) => !given.includes(name)) : [];
  const first = options.first ?? free.shift();
  const second = options.second ?? free.shift();
  const rest = usable.filter((name) => name !== nameOf(first) && name !== nameOf(second));
  return { first, second, winner: winner ?? (usable.length === 3 && rest.length === 1 ? rest[0] : undefined) };
}

export function resolveVoteColumns(
  source: ColumnSource,
  options: VoteColumns & { weights?: ColumnOption },
): Record<keyof VoteColumns, CategoricalColumn> {
  // A misspelt column is reported before those that could not be guessed for it.
  for (const option of ['first', 'second', 'winner', 'weights'] as const) {
    if (typeof options[option] === 'string') requireName(options[option], source.names, option);
  }
  const guessed = guessVoteColumns(source.names, options);
  const resolve = (option: keyof VoteColumns): CategoricalColumn => {
    const column = guessed[option];
    if (column !== undefined) return asCategorical(resolveColumn(source, column, option));
    throw new TheoremkitError(
      'UNKNOWN_COLUMN',
      `A vote needs two candidates and a winner. Name their columns with \`first\`, \`second\` and \`winner\`. The columns are ${quoteList(source.names, 30)}.`,
    );
  };
  return { first: resolve('first'), second: resolve('second'), winner: resolve('winner') };
}
