import { Table, type TableInput, TheoremkitError } from '@theoremkit/core';
import { isList } from '@theoremkit/core/internal/options';
import { type ColumnSource, requireName, resolveColumn } from '@theoremkit/core/internal/table';
import { plural, quote } from '@theoremkit/core/internal/text';
import { readScores } from './scores.js';

/** One array for each coordinate, with a value for each row. A row that lacks any is NaN in the first. */
export function readEmbeddings(
  data: TableInput,
  source: ColumnSource,
  embedding: string | readonly string[],
): Float64Array[] {
  const coordinates =
    typeof embedding === 'string'
      ? fromVectors(cellsOf(data, requireName(embedding, source.names, 'embedding')))
      : embedding.map((name) => readScores(resolveColumn(source, name, 'embedding')));
  if (coordinates.length === 0) throw new TheoremkitError('INVALID_DATA', '`embedding` holds no numbers.');
  const first = coordinates[0].map((value, row) => (coordinates.some((own) => Number.isNaN(own[row])) ? NaN : value));
  return coordinates.with(0, first);
}

/** A `Table` cannot hold arrays, so they are taken from the caller's own data. */
function cellsOf(data: TableInput, name: string): unknown[] {
  if (data instanceof Table) return data.values(name);
  return Array.isArray(data) ? data.map((row) => row[name]) : Array.from((data as Record<string, unknown[]>)[name]);
}

function fromVectors(cells: readonly unknown[]): Float64Array[] {
  let coordinates: Float64Array[] | undefined;
  for (const [row, cell] of cells.entries()) {
    if (cell === null || cell === undefined || cell === '' || Number.isNaN(cell)) continue;
    const vector = toVector(cell, row);
    coordinates ??= vector.map(() => new Float64Array(cells.length).fill(NaN));
    if (vector.length !== coordinates.length) {
      throw new TheoremkitError(
        'INVALID_DATA',
        `The \`embedding\` of row ${row + 1} has ${plural(vector.length, 'number')}, but earlier ones have ${coordinates.length}.`,
      );
    }
    for (let k = 0; k < vector.length; k++) coordinates[k][row] = vector[k];
  }
  return coordinates ?? [];
}

function toVector(cell: unknown, row: number): number[] {
  let list = typeof cell === 'number' ? [cell] : cell;
  try {
    if (typeof cell === 'string') list = JSON.parse(cell);
  } catch {
    // Refused below, like any other text.
  }
  const vector = isList(list) ? Array.from(list) : [];
  if (vector.length > 0 && vector.every(Number.isFinite)) return vector as number[];
  throw new TheoremkitError(
    'INVALID_DATA',
    `\`embedding\` must hold lists of finite numbers, such as [0.1, 0.2], but row ${row + 1} has ${quote(cell)}.`,
  );
}
