// Symmetric matrices are kept as their upper triangles, row after row.

import { type Matrix, multiply, transpose } from '@theoremkit/core';
import { symmetricEigen } from '@theoremkit/core/internal/numeric';

export type Packed = Float32Array | Float64Array;

export function packedLength(size: number): number {
  return (size * (size + 1)) / 2;
}

export function unpack(packed: Packed): Matrix {
  const size = Math.floor(Math.sqrt(2 * packed.length));
  const values = new Float64Array(size * size);
  for (let i = 0, at = 0; i < size; i++) {
    for (let j = i; j < size; j++, at++) values[i * size + j] = values[j * size + i] = packed[at];
  }
  return { rows: size, columns: size, values };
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
  const { values, vectors } = symmetricEigen(matrix);
  const size = matrix.rows;
  const scaled = transpose(vectors);
  for (let k = 0; k < size; k++) {
    const factor = change(values[k]);
    for (let at = k * size; at < (k + 1) * size; at++) scaled.values[at] *= factor;
  }
  return mirrored(multiply(vectors, scaled));
}

export function inverseRoot(matrix: Matrix): Matrix {
  return matrixFunction(matrix, (value) => 1 / Math.sqrt(value));
}

/** The map from C to W·C·Wᵀ: the covariance of channels that were mixed by W. */
export function congruence(mixing: Matrix): (covariance: Packed) => Matrix {
  const transposed = transpose(mixing);
  return (covariance) => mirrored(multiply(multiply(mixing, unpack(covariance)), transposed));
}

function mirrored(square: Matrix): Matrix {
  const { rows: size, values } = square;
  for (let i = 1; i < size; i++) for (let j = 0; j < i; j++) values[i * size + j] = values[j * size + i];
  return square;
}
