import { type Cell, type Label, type Table, TheoremkitError } from '@theoremkit/core';
import { cellAt, findName, labelToNumber, plural, quote } from '@theoremkit/core/internal';

/** A matrix whose rows are in the order of its columns. An empty cell is NaN, and so is the diagonal. */
export interface Square {
  readonly names: Label[];
  readonly cells: number[][];
}

/** 1 if the first column names the rows, 0 if none does, and otherwise the table is no matrix. */
function labelColumns({ columns, rowCount }: Table): number {
  return columns.length - rowCount;
}

/** A table of votes can be square too, but its rows are not named as its columns, and its diagonal varies. */
export function looksLikeMatrix(table: Table): boolean {
  const offset = labelColumns(table);
  if (offset !== 0 && offset !== 1) return false;
  const columns = table.columns.slice(offset);
  const headers = columns.map(({ name }) => name);
  if (offset === 1 && table.values(table.names[0]).every((label) => findName(String(label), headers))) return true;
  const diagonal = new Set(columns.map((column, i) => toNumber(cellAt(column, i))));
  const hasNumbers = columns.some((column) => headers.some((_, i) => !Number.isNaN(toNumber(cellAt(column, i)))));
  return hasNumbers && diagonal.size === 1;
}

/** Whether the first row of a matrix was taken for its header, which then starts with a cell of the diagonal. */
export function lacksHeader(table: Table): boolean {
  const isNumber = (name: string): boolean => /^[\d.,%e+-]+(_\d+)?$/i.test(name);
  return labelColumns(table) === 1 && table.names.every(isNumber);
}

/** `written` is the same table with its numbers as text. */
export function readSquare(table: Table, written: Table): Square {
  const offset = labelColumns(table);
  if (offset !== 0 && offset !== 1) {
    const shape = `${plural(table.rowCount, 'row')} and ${plural(table.columns.length, 'column')}`;
    throw new TheoremkitError(
      'SHAPE_MISMATCH',
      `A matrix needs a row and a column for each candidate, but this has ${shape}.`,
    );
  }
  const columns = table.columns.slice(offset);
  const headers = columns.map(({ name }) => name);
  const labels = offset === 1 ? written.values(written.names[0]).map((label) => String(label ?? '')) : headers;
  const rowOf = rowsInColumnOrder(labels, headers);
  const names = rowOf.map((row) => labels[row]);

  const cells = rowOf.map((row, i) =>
    columns.map((column, j) => {
      const cell = i === j ? null : cellAt(column, row);
      if (cell === null || !Number.isNaN(toNumber(cell))) return toNumber(cell);
      throw new TheoremkitError(
        'INVALID_DATA',
        `${quote(names[i])} against ${quote(names[j])} must be a number, got ${quote(cell)}.`,
      );
    }),
  );
  return { names, cells };
}

function rowsInColumnOrder(labels: readonly string[], headers: readonly string[]): number[] {
  const twice = labels.find((label, row) => labels.indexOf(label) !== row);
  if (twice !== undefined) throw new TheoremkitError('INVALID_DATA', `Two rows are named ${quote(twice)}.`);
  const rows = headers.map((header) => labels.indexOf(findName(header, labels) as string));
  // Headers that name no row, such as c2 or 1, just count the columns.
  if (rows.every((row) => row < 0)) return rows.map((_, row) => row);
  const stray = rows.findIndex((row, column) => row < 0 || rows.indexOf(row) !== column);
  if (stray < 0) return rows;
  throw new TheoremkitError('INVALID_DATA', `The column ${quote(headers[stray])} has no row of that name.`);
}

/** A dash or a cross on the diagonal makes its column text, whose numbers are read here. */
function toNumber(cell: Cell): number {
  if (typeof cell !== 'string') return typeof cell === 'number' ? cell : NaN;
  return labelToNumber(cell.replace(/^0,/, '0.').replace(/%$/, 'e-2'));
}
