import { QrDecomposition } from 'ml-matrix';
import { type MatrixInput, shapeOf, toMatrix } from '../algebra/matrix.js';
import { TheoremkitError } from '../errors.js';
import { finiteMatrix, finiteResult, rightHandSide } from './checks.js';
import { isNearlySingular, substitute } from './condition.js';
import { solveVector, toMlMatrix } from './convert.js';
import { columnScalesOf, scaleColumns, scaleEntries } from './scaling.js';

/**
 * The x that brings `matrix · x` nearest to `vector`. Householder QR, O(rows · columns²).
 * @throws TheoremkitError SINGULAR_MATRIX if the columns are dependent, or within rounding of it.
 * @example leastSquares([[1, 0], [1, 1], [1, 2]], [1, 3, 5]); // intercept 1 and slope 2, up to rounding
 */
export function leastSquares(matrix: MatrixInput, vector: ArrayLike<number>): Float64Array {
  const tall = finiteMatrix(matrix);
  if (tall.rows < tall.columns) {
    throw new TheoremkitError('SHAPE_MISMATCH', `matrix needs at least as many rows as columns, got ${shapeOf(tall)}.`);
  }
  const right = rightHandSide(tall, vector);
  const scales = columnScalesOf(tall);
  const factors = new QrDecomposition(toMlMatrix(scaleColumns(tall, scales)));
  const upper = factors.upperTriangularMatrix;
  const dependent = isNearlySingular(
    toMatrix(upper),
    tall.rows + tall.columns,
    (probe) => substitute(upper, 'upper', probe),
    (probe) => substitute(upper.transpose(), 'lower', probe),
  );
  if (dependent) {
    throw new TheoremkitError(
      'SINGULAR_MATRIX',
      'Some column is a combination of the others, up to rounding, so no single fit is best. Drop it, or add a ridge penalty.',
    );
  }
  return finiteResult(scaleEntries(solveVector(factors, right), scales));
}
