// Equilibration by powers of two. O(n²).

import type { Matrix } from '../algebra/matrix.js';

/** The power of two that brings `size` near 1. Multiplying by a power of two rounds nothing. */
export function scaleFor(size: number): number {
  return size === 0 ? 1 : 2 ** Math.min(1023, -Math.floor(Math.log2(size)));
}

export function largestSize(values: Float64Array): number {
  let largest = 0;
  for (let at = 0; at < values.length; at++) largest = Math.max(largest, Math.abs(values[at]));
  return largest;
}

export function rowScalesOf({ rows, columns, values }: Matrix): Float64Array {
  return Float64Array.from({ length: rows }, (_, i) =>
    scaleFor(largestSize(values.subarray(i * columns, (i + 1) * columns))),
  );
}

export function columnScalesOf({ columns, values }: Matrix): Float64Array {
  const largest = new Float64Array(columns);
  for (let at = 0; at < values.length; at++)
    largest[at % columns] = Math.max(largest[at % columns], Math.abs(values[at]));
  return largest.map(scaleFor);
}

export function scaleRows(matrix: Matrix, scales: Float64Array): Matrix {
  return { ...matrix, values: matrix.values.map((value, at) => value * scales[Math.floor(at / matrix.columns)]) };
}

export function scaleColumns(matrix: Matrix, scales: Float64Array): Matrix {
  return { ...matrix, values: matrix.values.map((value, at) => value * scales[at % matrix.columns]) };
}

export function scaleEntries(vector: Float64Array, scales: Float64Array): Float64Array {
  return vector.map((value, i) => value * scales[i]);
}
