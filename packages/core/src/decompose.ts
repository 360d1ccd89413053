import { LuDecomposition, Matrix as MlMatrix } from 'ml-matrix';
import { type MatrixInput, shapeOf, toArrays, toMatrix } from './algebra/matrix.js';
import { toVector } from './algebra/vector.js';
import { TheoremkitError } from './errors.js';

/** The x with `matrix · x = vector`, for a square matrix. */
export function solve(matrix: MatrixInput, vector: ArrayLike<number>): Float64Array {
  const square = toMatrix(matrix);
  const right = toVector(vector, 'vector');
  if (square.rows !== square.columns || right.length !== square.rows) {
    const found = `got ${shapeOf(square)} and ${right.length}`;
    throw new TheoremkitError('SHAPE_MISMATCH', `solve needs a square matrix and a value for each row, ${found}.`);
  }
  const factors = new LuDecomposition(toArrays(square));
  if (factors.isSingular()) throw new TheoremkitError('SINGULAR_MATRIX', 'The matrix is singular.');
  return Float64Array.from(factors.solve(MlMatrix.columnVector(right)).getColumn(0));
}
