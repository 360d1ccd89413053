import { type ColumnOption, TheoremkitError } from '@theoremkit/core';
import {
  asNumbers,
  asOrdered,
  type ColumnSource,
  indicesWhere,
  pick,
  requireName,
  resolveColumn,
} from '@theoremkit/core/internal/table';
import { plural, quote, quoteList } from '@theoremkit/core/internal/text';
import { fromEuler, fromMatrix, fromQuaternion, invert } from '../rotation/matrices.js';
import type { Orientations, Sample } from '../sample.js';
import { checkConventions } from './conventions.js';
import { columnsOf, type RotationColumns } from './rotation-columns.js';

/** Fourth powers of the target must stay finite. */
const LARGEST = 1e60;

export interface Reading {
  /** Where each complete row is in the data. */
  readonly rows: Int32Array;
  /** For each body, its columns over those rows. */
  readonly columns: readonly (readonly Float64Array[])[];
  readonly warnings: readonly string[];
}

/** The rows that have every rotation whole and, if `targets` are given, a target. */
export function readRotations(
  source: ColumnSource,
  rotations: readonly RotationColumns[],
  targets?: Float64Array,
): Orientations & Reading {
  const whole = rotations
    .map(columnsOf)
    .map(({ names }) =>
      names.map((name) => bounded(name, asOrdered(source.column(requireName(name, source.names)), 'numeric').values)),
    );
  const isMissing = new Uint8Array(source.rowCount);
  for (const values of targets ? [...whole.flat(), targets] : whole.flat()) markMissing(values, isMissing);
  const rows = indicesWhere(source.rowCount, (row) => !isMissing[row]);
  const columns = rows.length === source.rowCount ? whole : whole.map((own) => own.map((values) => pick(values, rows)));
  const warnings = rotations.flatMap((rotation, body) => checkConventions(rotation, columns[body], !targets));

  const [bodies, count] = [rotations.length, rows.length];
  const matrices = new Float64Array(9 * bodies * count);
  for (const [body, rotation] of rotations.entries())
    writeBody(rotation, columns[body], rows, matrices.subarray(9 * body), 9 * bodies);
  return { bodies, count, matrices, rows, columns, warnings };
}

function markMissing(values: Float64Array, isMissing: Uint8Array): void {
  for (let row = 0; row < values.length; row++) if (Number.isNaN(values[row])) isMissing[row] = 1;
}

/** Writes one body's matrix for each row, `stride` apart. */
function writeBody(
  rotation: RotationColumns,
  columns: readonly Float64Array[],
  rows: Int32Array,
  out: Float64Array,
  stride: number,
): void {
  const { axes, unit, inverse, quaternion } = rotation;
  const cells = new Float64Array(columns.length);
  const matrix = new Float64Array(9);
  for (let i = 0; i < rows.length; i++) {
    for (let k = 0; k < cells.length; k++) cells[k] = columns[k][i];
    if (axes) fromEuler(cells, axes, unit === 'degrees' ? Math.PI / 180 : 1, matrix);
    const fault = axes ? undefined : (quaternion ? fromQuaternion : fromMatrix)(cells, matrix);
    if (fault) {
      throw new TheoremkitError(
        'INVALID_DATA',
        `Row ${rows[i] + 1} of ${quoteList(columnsOf(rotation).names)} is not a rotation: ${fault}. Check the columns, or empty those cells to leave the row out.`,
      );
    }
    if (inverse) invert(matrix);
    for (let k = 0; k < 9; k++) out[i * stride + k] = matrix[k];
  }
}

export function readSample(
  source: ColumnSource,
  rotations: readonly RotationColumns[],
  target: ColumnOption,
  leastRows: number,
): Sample & Reading & { readonly target: string } {
  if (source.rowCount === 0) throw new TheoremkitError('INVALID_DATA', 'The data has no rows.');
  const column = resolveColumn(source, target, 'target');
  const targets = bounded(column.name, asNumbers(column));
  const read = readRotations(source, rotations, targets);
  if (read.count >= leastRows) return { ...read, targets: pick(targets, read.rows), target: column.name };
  throw new TheoremkitError(
    'INVALID_DATA',
    `This needs ${leastRows} rows with ${quote(column.name)} and every rotation, and there are ${read.count} among ${plural(source.rowCount, 'row')}.`,
  );
}

function bounded(name: string, values: Float64Array): Float64Array {
  for (let row = 0; row < values.length; row++) {
    if (!(Math.abs(values[row]) > LARGEST)) continue;
    throw new TheoremkitError(
      'INVALID_DATA',
      `Row ${row + 1} of column ${quote(name)} has ${values[row]}, and the limit is ±${LARGEST}.`,
    );
  }
  return values;
}
