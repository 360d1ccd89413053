import { TheoremkitError } from '@theoremkit/core';
import { formatCount } from '@theoremkit/core/internal/text';

const MAX_BYTES = 2 ** 31;
export const MAX_ROWS = 20_000_000;
export const MAX_COLUMNS = 10_000;
export const MAX_CELL_BYTES = 2 ** 20;
export const MAX_NESTING = 200;
/** A small sparse file can stand for a table that no memory holds. */
export const MAX_CELLS = 500_000_000;
/** For what must be parsed in one piece: a string holds a little under 512 MiB. */
export const MAX_PIECE_BYTES = 500 * 2 ** 20;

export function overLimit(message: string): TheoremkitError {
  return new TheoremkitError('LIMIT_EXCEEDED', message);
}

export function checkByteCount(count: number): void {
  if (count > MAX_BYTES) throw overLimit('The file holds more than 2 GiB of data, which is the limit.');
}

export function checkShape(rows: number, columns: number, maxCells = MAX_CELLS, maxColumns = MAX_COLUMNS): void {
  if (rows > MAX_ROWS) throw tooMany(MAX_ROWS, 'rows');
  if (columns > maxColumns) throw tooMany(maxColumns, 'columns');
  if (rows * columns > maxCells) throw tooMany(maxCells, 'cells, empty ones included');
}

function tooMany(limit: number, things: string): TheoremkitError {
  return overLimit(`The table has more than ${formatCount(limit)} ${things}, which is the limit.`);
}

export function cellTooLong(place: string, hint = ''): TheoremkitError {
  return overLimit(`A cell on ${place} is longer than 1 MiB, which is the limit.${hint}`);
}
