import { LuDecomposition, Matrix as MlMatrix } from 'ml-matrix';
import { type Matrix, type MatrixInput, toMatrix } from '../algebra/matrix.js';
import { TheoremkitError } from '../errors.js';
import { finiteResult, squareMatrix } from './checks.js';
import { isNearlySingular, oneNorm } from './condition.js';
import { columnScalesOf, rowScalesOf, scaleColumns, scaleRows } from './scaling.js';

/**
 * The inverse of a square matrix. LU with partial pivoting, O(n³).
 * @throws TheoremkitError SINGULAR_MATRIX if the matrix is singular, or within rounding of it.
 */
export function inverse(matrix: MatrixInput): Matrix {
  const { factors, rowScales, columnScales } = factor(squareMatrix(matrix));
  const inverted = scaleRows(toMatrix(factors.solve(MlMatrix.diag(rowScales))), columnScales);
  finiteResult(inverted.values);
  return inverted;
}

/** Rows and columns are equilibrated first, so that a difference in units does not pass for singularity. */
function factor(square: Matrix): { factors: LuDecomposition; rowScales: Float64Array; columnScales: Float64Array } {
  const rowScales = rowScalesOf(square);
  const evenRows = scaleRows(square, rowScales);
  const columnScales = columnScalesOf(evenRows);
  const balanced = scaleColumns(evenRows, columnScales);
  const factors = new LuDecomposition(MlMatrix.from1DArray(square.rows, square.rows, balanced.values));
  const solve = (vector: Float64Array): Float64Array =>
    Float64Array.from(factors.solve(MlMatrix.columnVector(vector)).getColumn(0));

  // The entries come out in pivot order, which does not change their norm.
  const solveTransposed = (vector: Float64Array): Float64Array => {
    const halfway = substitute(factors.upperTriangularMatrix.transpose(), 'lower', vector);
    return substitute(factors.lowerTriangularMatrix.transpose(), 'upper', halfway);
  };
  if (factors.isSingular() || isNearlySingular(square.rows, oneNorm(balanced), solve, solveTransposed)) {
    throw new TheoremkitError(
      'SINGULAR_MATRIX',
      'The matrix is singular, or within rounding of it: some row is a combination of the others.',
    );
  }
  return { factors, rowScales, columnScales };
}

/** Solves a triangular system by substitution. ml-matrix's factors cannot solve for their transpose. */
function substitute(triangle: MlMatrix, half: 'lower' | 'upper', vector: Float64Array): Float64Array {
  const { length } = vector;
  const solution = new Float64Array(length);
  for (let step = 0; step < length; step++) {
    const i = half === 'lower' ? step : length - 1 - step;
    let rest = vector[i];
    for (let j = 0; j < length; j++) rest -= triangle.get(i, j) * solution[j];
    solution[i] = rest / triangle.get(i, i);
  }
  return solution;
}
