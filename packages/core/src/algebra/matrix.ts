import { TheoremkitError } from '../errors.js';
import { isList, isRecord } from '../options.js';
import { plural, quote } from '../text.js';
import { notANumber, notNumbers, toVector } from './vector.js';

/** A dense matrix, stored row after row: entry (i, j) is `values[i * columns + j]`. */
export interface Matrix {
  readonly rows: number;
  readonly columns: number;
  readonly values: Float64Array;
}

/** An array of rows, a {@link Matrix} with its values in any kind of array, or a matrix of ml-matrix. */
export type MatrixInput =
  | readonly ArrayLike<number>[]
  | { readonly rows: number; readonly columns: number; readonly values: ArrayLike<number> }
  | { readonly rows: number; readonly columns: number; get(row: number, column: number): number };

type Getter = (row: number, column: number) => unknown;

/**
 * Any form of matrix as a {@link Matrix}, whose values are shared rather than copied if it already is one.
 * Convert once to save that step in repeated calls.
 * @example toMatrix([[1, 2], [3, 4]]); // { rows: 2, columns: 2, values: Float64Array [1, 2, 3, 4] }
 */
export function toMatrix(matrix: MatrixInput): Matrix {
  return readMatrix(matrix, 'matrix');
}

/** A matrix as plain arrays, one for each row: the form for JSON and for ml-matrix. */
export function toArrays(matrix: MatrixInput): number[][] {
  const { rows, columns, values } = toMatrix(matrix);
  return Array.from({ length: rows }, (_, i) => Array.from(values.subarray(i * columns, (i + 1) * columns)));
}

/** The matrix with its rows as columns. */
export function transpose(matrix: MatrixInput): Matrix {
  const { rows, columns, values } = toMatrix(matrix);
  const flipped = new Float64Array(values.length);
  for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) flipped[j * rows + i] = values[i * columns + j];
  return { rows: columns, columns: rows, values: flipped };
}

export function zeros(rows: number, columns: number): Matrix {
  try {
    return { rows, columns, values: new Float64Array(rows * columns) };
  } catch (cause) {
    throw new TheoremkitError('LIMIT_EXCEEDED', `A ${rows} × ${columns} matrix does not fit in memory.`, { cause });
  }
}

export function shapeOf({ rows, columns }: Matrix): string {
  return `${rows} × ${columns}`;
}

/** The argument called `vector`, which must have one value for each of the matrix's rows or columns. */
export function vectorFor(matrix: Matrix, vector: unknown, side: 'rows' | 'columns'): Float64Array {
  const values = toVector(vector, 'vector');
  if (values.length === matrix[side]) return values;
  throw new TheoremkitError(
    'SHAPE_MISMATCH',
    `vector has ${plural(values.length, 'value')}, but needs one for each of the ${side} of a ${shapeOf(matrix)} matrix.`,
  );
}

/** Like {@link toMatrix}, for the argument called `name`. */
export function readMatrix(input: unknown, name: string): Matrix {
  if (Array.isArray(input)) return fromRows(input, name);
  if (isRecord(input) && isSize(input.rows) && isSize(input.columns)) {
    const { rows, columns, values, get } = input;
    if (isList(values)) return fromValues(rows, columns, values, name);
    if (typeof get === 'function') return fromEntries(rows, columns, input as { get: Getter }, name);
  }
  throw new TheoremkitError(
    'INVALID_DATA',
    `${name} must be an array of rows, or { rows, columns, values } with whole sizes, got ${quote(input)}.`,
  );
}

function isSize(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

function fromValues(rows: number, columns: number, values: ArrayLike<unknown>, name: string): Matrix {
  if (values.length === rows * columns) return { rows, columns, values: toVector(values, `${name}.values`) };
  throw new TheoremkitError(
    'SHAPE_MISMATCH',
    `${name} is ${rows} × ${columns}, so it needs ${plural(rows * columns, 'value')}, but it has ${values.length}.`,
  );
}

function fromEntries(rows: number, columns: number, source: { get: Getter }, name: string): Matrix {
  const matrix = zeros(rows, columns);
  const { values } = matrix;
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) {
      const entry = source.get(i, j);
      if (typeof entry !== 'number') throw notANumber(`${name}[${i}][${j}]`, entry);
      values[i * columns + j] = entry;
    }
  }
  return matrix;
}

function fromRows(rows: readonly unknown[], name: string): Matrix {
  const columns = isList(rows[0]) ? rows[0].length : 0;
  const matrix = zeros(rows.length, columns);
  const { values } = matrix;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    if (!isList(row)) throw notNumbers(`${name}[${i}]`, row);
    if (row.length !== columns) {
      throw new TheoremkitError(
        'SHAPE_MISMATCH',
        `${name}[${i}] has ${plural(row.length, 'value')}, but ${name}[0] has ${columns}.`,
      );
    }
    for (let j = 0; j < columns; j++) {
      const entry = row[j];
      if (typeof entry !== 'number') throw notANumber(`${name}[${i}][${j}]`, entry);
      values[i * columns + j] = entry;
    }
  }
  return matrix;
}
