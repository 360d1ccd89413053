import { factorInPlace, solveFactored } from '../algebra/block-cholesky.js';
import { type Matrix, type MatrixInput, transpose, zeros } from '../algebra/matrix.js';
import { TheoremkitError } from '../errors.js';
import { checkSymmetric, finiteResult, rightHandSide, squareMatrix } from './checks.js';
import { isNearlySingular, oneNorm } from './condition.js';
import { scaleEntries, scaleFor, scaleRows } from './scaling.js';

/** A factorisation that solves any number of systems, each in O(n²). */
export interface PositiveDefiniteSolver {
  /** The x with `matrix · x = vector`. */
  solve(vector: ArrayLike<number>): Float64Array;
}

/**
 * The lower triangular L with a positive diagonal and `L · Lᵀ = matrix`, for a symmetric matrix. O(n³).
 * @throws TheoremkitError NOT_POSITIVE_DEFINITE if an eigenvalue is negative, zero or within rounding of zero.
 * @example toArrays(cholesky([[4, 2], [2, 10]])); // [[2, 0], [1, 3]]
 */
export function cholesky(matrix: MatrixInput): Matrix {
  const { upper, scales } = factor(squareMatrix(matrix));
  return scaleRows(
    transpose(upper),
    scales.map((scale) => 1 / scale),
  );
}

/**
 * The x with `matrix · x = vector`, for a symmetric positive definite matrix, through its Cholesky factor.
 * @throws TheoremkitError NOT_POSITIVE_DEFINITE if an eigenvalue is negative, zero or within rounding of zero.
 */
export function solvePositiveDefinite(matrix: MatrixInput, vector: ArrayLike<number>): Float64Array {
  const square = squareMatrix(matrix);
  const right = rightHandSide(square, vector);
  return solverOf(square).solve(right);
}

/** Like {@link solvePositiveDefinite}, for many right-hand sides. */
export function factorPositiveDefinite(matrix: MatrixInput): PositiveDefiniteSolver {
  return solverOf(squareMatrix(matrix));
}

function solverOf(square: Matrix): PositiveDefiniteSolver {
  const { upper, scales } = factor(square);
  return {
    solve(vector) {
      const right = scaleEntries(rightHandSide(upper, vector), scales);
      return finiteResult(scaleEntries(solveFactored(upper, right), scales));
    },
  };
}

/** The matrix is equilibrated to a diagonal near 1 first, so that a difference in units does not pass for singularity. */
function factor(square: Matrix): { upper: Matrix; scales: Float64Array } {
  const { rows, values } = square;
  const roots = Float64Array.from({ length: rows }, (_, i) => {
    const entry = values[i * rows + i];
    if (entry > 0) return Math.sqrt(entry);
    throw notPositiveDefinite(`matrix[${i}][${i}] is ${entry}, and the diagonal must be above 0`);
  });
  checkSymmetric(square, (i, j) => roots[i] * roots[j]);
  const scales = roots.map(scaleFor);
  const upper = balanced(square, scales);
  const norm = oneNorm(upper);
  const solve = (vector: Float64Array): Float64Array => solveFactored(upper, vector);
  if (!factorInPlace(upper) || isNearlySingular(rows, norm, solve, solve)) {
    throw notPositiveDefinite(
      'an eigenvalue is negative or within rounding of 0. Adding to the diagonal raises them all',
    );
  }
  return { upper, scales };
}

function balanced({ rows, values }: Matrix, scales: Float64Array): Matrix {
  const scaled = zeros(rows, rows);
  const out = scaled.values;
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < rows; j++) out[i * rows + j] = values[i * rows + j] * scales[i] * scales[j];
  }
  return scaled;
}

function notPositiveDefinite(cause: string): TheoremkitError {
  return new TheoremkitError('NOT_POSITIVE_DEFINITE', `The matrix is not positive definite: ${cause}.`);
}
