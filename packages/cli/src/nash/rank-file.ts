import { statSync } from 'node:fs';
import { type CategoricalColumn, type Column, Table, TheoremkitError } from '@theoremkit/core';
import { MISSING_CODE } from '@theoremkit/core/internal';
import type { ReadResult } from '@theoremkit/io';
import { nashRanking, rankVotes } from '@theoremkit/nash-inference';
import type { NashResult } from '@theoremkit/report';
import { readData } from '../flags/read-flags.js';
import { withWeights } from '../flags/training-flags.js';
import { refuseFlags, splitList } from '../flags/values.js';
import type { Warn } from '../output/terminal.js';
import { type NashFlags, VOTE_FLAGS } from './flags.js';
import { lacksHeader, looksLikeMatrix, readSquare } from './square.js';
import { preferencesFromShares, preferencesFromWins } from './to-preferences.js';

export async function rankFile(file: string, flags: NashFlags, warn: Warn): Promise<NashResult> {
  const mayBeMatrix = flags.input ? flags.input !== 'votes' : VOTE_FLAGS.every((flag) => flags[flag] === undefined);
  if (mayBeMatrix) refuseFlags(flags, VOTE_FLAGS, 'to a matrix');
  const more = { keepText: true, usesRest: !(flags.first && flags.second && flags.winner) };
  let read = await readData(file, flags, more);
  if (mayBeMatrix && flags.header === undefined && lacksHeader(read.table)) {
    if (file === '-' || !statSync(file).isFile()) {
      throw new TheoremkitError(
        'INVALID_FILE',
        'This looks like a matrix without a header. If it is, turn off `header`.',
      );
    }
    read = await readData(file, { ...flags, header: false }, more);
  }

  const table = withNamesAsWritten(read);
  if (!mayBeMatrix || !(flags.input || looksLikeMatrix(read.table))) {
    warn(read.warnings);
    return rankRows(read.table, table, flags, warn);
  }
  const square = readSquare(read.table, table);
  warn(read.warnings);
  const preferences = flags.input === 'wins' ? preferencesFromWins(square, warn) : preferencesFromShares(square, warn);
  return nashRanking(preferences, { candidates: square.names });
}

async function rankRows(typed: Table, named: Table, flags: NashFlags, warn: Warn): Promise<NashResult> {
  const { first, second, winner, exactText, where } = flags;
  const rows = where === undefined ? null : (await import('../formula/columns.js')).rowsWhere(typed, where, warn);
  const table = rows ? named.take(rows) : named;
  const weighed = await withWeights(rows ? typed.take(rows) : typed, flags.weights, warn);
  const weights = weighed.weights && weighed.table.values(weighed.weights);
  const [firstWins, secondWins, tie] = [flags.firstWins, flags.secondWins, flags.tie].map((lists) =>
    lists?.flatMap(splitList),
  );
  const ranked = rankVotes(table, { first, second, winner, firstWins, secondWins, tie, weights, exactText });
  return { ...ranked, filteredRows: named.rowCount - table.rowCount };
}

/** Names that look like numbers or dates stay as written, or versions 3.1 and 3.10 would be one candidate. */
function withNamesAsWritten({ table, text }: ReadResult): Table {
  const asWritten = (column: Column): Column => {
    if (column.kind === 'categorical') return column;
    const written = (text as Table).column(column.name) as CategoricalColumn;
    return {
      ...written,
      codes: written.codes.map((code, row) => (Number.isNaN(column.values[row]) ? MISSING_CODE : code)),
    };
  };
  return new Table(table.columns.map(asWritten));
}
