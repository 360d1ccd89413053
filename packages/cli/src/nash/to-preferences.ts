import { TheoremkitError } from '@theoremkit/core';
import { plural, quote } from '@theoremkit/core/internal';
import type { Warn } from '../output/terminal.js';
import type { Square } from './square.js';

// Two shares that were each cut to two decimals can miss a sum of 1 by this much.
const PRINTED_ROUNDING = 0.0101;
const HINT = 'If the cells are counts or percentages of wins, set `input` to wins.';

/** From cells that give the row's chance against the column. One side of a pair is enough. */
export function preferencesFromShares({ names, cells }: Square, warn: Warn): number[][] {
  let rounded = 0;
  const preferences = cells.map((row, i) =>
    row.map((wins, j) => {
      const loses = cells[j][i];
      if (wins < 0 || wins > 1) throw badCell(names, i, j, `must be from 0 to 1, got ${wins}. ${HINT}`);
      if (Number.isNaN(wins + loses)) return Number.isNaN(wins) ? 1 - loses : wins;
      const excess = Math.abs(wins + loses - 1);
      if (excess > PRINTED_ROUNDING)
        throw badCell(names, i, j, `is ${wins} and the reverse is ${loses}, but they must add up to 1. ${HINT}`);
      if (excess > 1e-6 && i < j) rounded++;
      return (wins + 1 - loses) / 2;
    }),
  );
  if (rounded > 0) warn([`Evened out ${plural(rounded, 'pair')} whose shares miss a sum of 1 by up to 0.01.`]);
  return preferences;
}

/** From cells that count the row's wins over the column. */
export function preferencesFromWins({ names, cells }: Square, warn: Warn): number[][] {
  let blanks = 0;
  const preferences = cells.map((row, i) =>
    row.map((wins, j) => {
      const loses = cells[j][i];
      if (wins < 0 || wins === Infinity) throw badCell(names, i, j, `must be a count of at least 0, got ${wins}.`);
      if (Number.isNaN(wins) && loses > 0) blanks++;
      return (wins || 0) / ((wins || 0) + (loses || 0));
    }),
  );
  if (blanks > 0) warn([`Read ${plural(blanks, 'empty cell')} as no wins.`]);
  return preferences;
}

function badCell(names: Square['names'], row: number, column: number, problem: string): TheoremkitError {
  return new TheoremkitError('INVALID_DATA', `${quote(names[row])} against ${quote(names[column])} ${problem}`);
}
