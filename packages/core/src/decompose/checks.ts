import { type Matrix, type MatrixInput, shapeOf, toMatrix, vectorFor } from '../algebra/matrix.js';
import { TheoremkitError } from '../errors.js';

// Far above the rounding that a product such as B·C·Bᵀ leaves, and far below any intended difference.
const SYMMETRY_TOLERANCE = 1e-10;

function finiteMatrix(input: MatrixInput): Matrix {
  const matrix = toMatrix(input);
  const { columns, values } = matrix;
  if (values.length === 0) {
    throw new TheoremkitError('SHAPE_MISMATCH', `matrix must not be empty, got ${shapeOf(matrix)}.`);
  }
  checkFinite(values, (at) => `matrix[${Math.floor(at / columns)}][${at % columns}]`);
  return matrix;
}

export function squareMatrix(input: MatrixInput): Matrix {
  const matrix = finiteMatrix(input);
  if (matrix.rows === matrix.columns) return matrix;
  throw new TheoremkitError('SHAPE_MISMATCH', `matrix must be square, got ${shapeOf(matrix)}.`);
}

export function rightHandSide(matrix: Matrix, vector: ArrayLike<number>): Float64Array {
  const values = vectorFor(matrix, vector, 'rows');
  checkFinite(values, (at) => `vector[${at}]`);
  return values;
}

function checkFinite(values: Float64Array, nameAt: (at: number) => string): void {
  for (let at = 0; at < values.length; at++) {
    if (!Number.isFinite(values[at]))
      throw new TheoremkitError('INVALID_DATA', `${nameAt(at)} must be finite, got ${values[at]}.`);
  }
}

/** Refuses mirror entries (i, j) and (j, i) that differ by more than rounding on numbers as large as `sizeAt(i, j)`. */
export function checkSymmetric({ rows, values }: Matrix, sizeAt: (i: number, j: number) => number): void {
  for (let i = 0; i < rows; i++) {
    for (let j = i + 1; j < rows; j++) {
      const above = values[i * rows + j];
      const below = values[j * rows + i];
      if (above === below || Math.abs(above - below) <= SYMMETRY_TOLERANCE * sizeAt(i, j)) continue;
      throw new TheoremkitError(
        'INVALID_DATA',
        `matrix must be symmetric, but matrix[${i}][${j}] is ${above} and matrix[${j}][${i}] is ${below}.`,
      );
    }
  }
}

export function finiteResult(values: Float64Array): Float64Array {
  if (values.every(Number.isFinite)) return values;
  throw new TheoremkitError('LIMIT_EXCEEDED', 'The result is too large for floating point. Rescale the input.');
}
