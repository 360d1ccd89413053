import { Matrix as MlMatrix } from 'ml-matrix';
import type { Matrix } from '../algebra/matrix.js';

export function toMlMatrix({ rows, columns, values }: Matrix): MlMatrix {
  return MlMatrix.from1DArray(rows, columns, values);
}

/** Mirror entries are averaged, since ml-matrix wants them exactly equal. */
export function toSymmetricMlMatrix(square: Matrix): MlMatrix {
  const matrix = toMlMatrix(square);
  return matrix.add(matrix.transpose()).div(2);
}

export function solveVector(factors: { solve(right: MlMatrix): MlMatrix }, vector: Float64Array): Float64Array {
  return Float64Array.from(factors.solve(MlMatrix.columnVector(vector)).getColumn(0));
}
