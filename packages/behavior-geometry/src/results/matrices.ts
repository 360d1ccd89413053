// Matrices with a column for each model.

import type { Matrix } from '@theoremkit/core';

export function rowOf({ columns, values }: Matrix, row: number): Float64Array {
  return values.subarray(row * columns, (row + 1) * columns);
}

export function columnOf({ rows, columns, values }: Matrix, column: number): Float64Array {
  const taken = new Float64Array(rows);
  for (let row = 0; row < rows; row++) taken[row] = values[row * columns + column];
  return taken;
}

/** The rows of these items, if each item has `width` of them. */
export function takeItems(matrix: Matrix, items: ArrayLike<number>, width = 1): Matrix {
  const size = width * matrix.columns;
  const values = new Float64Array(items.length * size);
  for (let k = 0; k < items.length; k++)
    values.set(matrix.values.subarray(items[k] * size, (items[k] + 1) * size), k * size);
  return { rows: items.length * width, columns: matrix.columns, values };
}

export function takeModels({ rows, columns, values }: Matrix, models: ArrayLike<number>): Matrix {
  const wanted = Int32Array.from(models);
  const taken = new Float64Array(rows * wanted.length);
  for (let i = 0, at = 0; i < rows; i++)
    for (let k = 0; k < wanted.length; k++) taken[at++] = values[i * columns + wanted[k]];
  return { rows, columns: models.length, values: taken };
}

/** Each row's mean, without its gaps. A row of gaps alone gets the mean of the others. */
export function rowMeans({ rows, columns, values }: Matrix): Float64Array {
  const means = new Float64Array(rows);
  for (let i = 0; i < rows; i++) {
    let [total, count] = [0, 0];
    for (let at = i * columns; at < (i + 1) * columns; at++) {
      if (Number.isNaN(values[at])) continue;
      total += values[at];
      count++;
    }
    means[i] = total / count;
  }
  const known = means.filter((mean) => !Number.isNaN(mean));
  const overall = known.reduce((total, mean) => total + mean / known.length, 0);
  return means.map((mean) => (Number.isNaN(mean) ? overall : mean));
}

export function columnMeans({ rows, columns, values }: Matrix): Float64Array {
  const totals = new Float64Array(columns);
  for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) totals[j] += values[i * columns + j];
  return totals.map((total) => total / rows);
}

/** Puts each row's own value in its gaps, in place. */
export function fillGaps(matrix: Matrix, fillers: Float64Array): Matrix {
  const { rows, columns, values } = matrix;
  for (let i = 0; i < rows; i++) {
    for (let at = i * columns; at < (i + 1) * columns; at++) if (Number.isNaN(values[at])) values[at] = fillers[i];
  }
  return matrix;
}

/** A copy with each row's own offset taken off. */
export function lessOffsets({ rows, columns, values }: Matrix, offsets: ArrayLike<number>): Matrix {
  const less = new Float64Array(values.length);
  for (let i = 0; i < rows; i++)
    for (let at = i * columns; at < (i + 1) * columns; at++) less[at] = values[at] - offsets[i];
  return { rows, columns, values: less };
}

export function indices(count: number): number[] {
  return Array.from({ length: count }, (_, k) => k);
}
