// Symmetric matrices are kept as their upper triangles, row after row.

import { type Matrix, transpose } from '@theoremkit/core';
import { multiplyInto, type SymmetricEigen, symmetricEigen } from '@theoremkit/core/internal/numeric';

export type Packed = Float32Array | Float64Array;

export function packedLength(size: number): number {
  return (size * (size + 1)) / 2;
}

export function square(size: number): Matrix {
  return { rows: size, columns: size, values: new Float64Array(size * size) };
}

export function unpack(packed: Packed, out: Matrix = square(Math.floor(Math.sqrt(2 * packed.length)))): Matrix {
  const { rows: size, values } = out;
  for (let i = 0, at = 0; i < size; i++) {
    for (let j = i; j < size; j++, at++) values[i * size + j] = values[j * size + i] = packed[at];
  }
  return out;
}

export function pack({ rows: size, values }: Matrix, out: Packed, offDiagonal = 1): void {
  for (let i = 0, at = 0; i < size; i++) {
    out[at++] = values[i * size + i];
    for (let j = i + 1; j < size; j++) out[at++] = offDiagonal * values[i * size + j];
  }
}

export function arithmeticMean(items: readonly Packed[]): Float64Array {
  const total = new Float64Array(items[0].length);
  for (const item of items) for (let i = 0; i < total.length; i++) total[i] += item[i];
  return total.map((value) => value / items.length);
}

/** The matrix with `change` applied to each eigenvalue, such as its logarithm or its root. */
export function matrixFunction(matrix: Matrix, change: (eigenvalue: number) => number): Matrix {
  return fromEigen(symmetricEigen(matrix), change, square(matrix.rows), square(matrix.rows));
}

/** The same from a decomposition, written to `out`. */
export function fromEigen(
  { values, vectors }: SymmetricEigen,
  change: (eigenvalue: number) => number,
  out: Matrix,
  scratch: Matrix,
): Matrix {
  const size = values.length;
  const [from, to] = [vectors.values, scratch.values];
  for (let k = 0; k < size; k++) {
    const factor = change(values[k]);
    for (let i = 0; i < size; i++) to[k * size + i] = factor * from[i * size + k];
  }
  return mirrored(multiplyInto(vectors, scratch, out));
}

export function inverseRoot(matrix: Matrix): Matrix {
  return matrixFunction(matrix, (value) => 1 / Math.sqrt(value));
}

/** The map from C to W·C·Wᵀ: the covariance of channels that were mixed by W. Each result replaces the last. */
export function congruence(mixing: Matrix): (covariance: Packed) => Matrix {
  const [transposed, half, whole] = [transpose(mixing), square(mixing.rows), square(mixing.rows)];
  return (covariance) =>
    mirrored(multiplyInto(multiplyInto(mixing, unpack(covariance, whole), half), transposed, whole));
}

/** Copies the upper triangle over the lower one, from which rounding has parted it. */
function mirrored(matrix: Matrix): Matrix {
  const { rows: size, values } = matrix;
  for (let i = 1; i < size; i++) for (let j = 0; j < i; j++) values[i * size + j] = values[j * size + i];
  return matrix;
}
