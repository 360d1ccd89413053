import { type CategoricalColumn, type Label, TheoremkitError } from '@theoremkit/core';
import { labelToNumber, quote } from '@theoremkit/core/internal';
import { type Roster, spelling } from './roster.js';
import { bare, SIDE_NAMES, type VoteColumns } from './vote-columns.js';

/** For a `winner` column with codes of its own, such as 1, 0 and 0.5. */
export interface OutcomeCodes {
  /** The values that mean that `first` won. */
  firstWins?: Label | readonly Label[];
  /** The values that mean that `second` won. */
  secondWins?: Label | readonly Label[];
  /** The values that mean a tie, besides the usual words. */
  tie?: Label | readonly Label[];
}

const SCORES = { firstWins: 1, secondWins: 0, tie: 0.5 };
const TIE = /^(tie|tied|draw|equal|same|both|neither|(tie)?both(bad|good))$/;

/** A function from a row and its two candidates to the first one's score: 1, 0 or ½. */
export function outcomeReader(
  columns: Record<keyof VoteColumns, CategoricalColumn>,
  rows: Int32Array,
  roster: Roster,
  codes: OutcomeCodes,
): (row: number) => number {
  const { first, second, winner } = columns;
  const [firsts, seconds, winners] = [first, second, winner].map((column) => roster.indicesOf(column));
  const byName = (row: number): number | undefined => {
    const named = winners[winner.codes[row]];
    return named === firsts[first.codes[row]] ? 1 : named === seconds[second.codes[row]] ? 0 : undefined;
  };
  const coded = winner.categories.map((label) => codedScore(label, codes));
  const usual = winner.categories.map((label) => usualScore(label, first.name, second.name));
  // With candidates called a and b, a winner of "a" is either. It is a side only if some row cannot mean the name.
  const isSide = (row: number): boolean => (usual[winner.codes[row]] ?? 0.5) !== 0.5;
  const meansSides =
    rows.some((row) => isSide(row) && byName(row) === undefined) &&
    rows.every((row) => (coded[winner.codes[row]] ?? usual[winner.codes[row]]) !== undefined);

  return (row) => {
    const code = winner.codes[row];
    const score =
      coded[code] ?? (meansSides ? usual[code] : (byName(row) ?? (winners[code] < 0 ? usual[code] : undefined)));
    if (score !== undefined) return score;
    const [one, other] = [first, second].map((column) => quote(column.categories[column.codes[row]]));
    throw new TheoremkitError(
      'INVALID_DATA',
      `Row ${row + 1} compares ${one} with ${other}, but its ${quote(winner.name)} is ${quote(winner.categories[code])}. If that is a code, say what the codes mean with \`firstWins\`, \`secondWins\` and \`tie\`.`,
    );
  };
}

function codedScore(label: Label, codes: OutcomeCodes): number | undefined {
  const matches = (code: Label): boolean =>
    spelling(code, false) === spelling(label, false) || labelToNumber(code) === labelToNumber(label);
  const options = (Object.keys(SCORES) as (keyof OutcomeCodes)[]).filter((option) =>
    [codes[option] ?? []].flat().some(matches),
  );
  if (options.length < 2) return SCORES[options[0]];
  throw new TheoremkitError('INVALID_OPTION', `${quote(label)} is in both \`${options[0]}\` and \`${options[1]}\`.`);
}

/** Numbers have no usual meaning: 1 could be the first side, the second, or a win. */
function usualScore(label: Label, firstName: string, secondName: string): number | undefined {
  const word = bare(String(label));
  if (TIE.test(word)) return 0.5;
  const sides = [[bare(firstName), bare(secondName)], ...SIDE_NAMES].find((pair) => pair.includes(word));
  return sides && Number(sides[0] === word);
}
