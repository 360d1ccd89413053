// A Hessian preconditioner for L-BFGS: the Cholesky factor of XᵀWX + ridge · I, in O(rows · inputs² + inputs³), or for
// a wide design its diagonal (Jacobi), in O(rows · features).

import { dot, gram, type Matrix, multiplyVector, transposeMultiplyVector } from '@theoremkit/core';
import { inverseFactor } from '@theoremkit/core/internal/numeric';
import type { Design } from '../model/design.js';

/** With more parameters, factoring their matrix costs more than the steps that it saves. */
const MOST_FACTORED = 400;
const CHUNK_ROWS = 1024;
/** Keeps the matrix regular where the inputs are not independent, as a column's categories never are. */
const JITTER = 1e-7;

/**
 * A function that solves with `Σ curvatures · x xᵀ + ridge · I`, where x is a row's inputs and then 1.
 * On a wide design it uses the diagonal alone.
 */
export function hessianPreconditioner(
  design: Design,
  curvatures: Float64Array,
  ridge: number,
): (vector: Float64Array) => Float64Array {
  const size = design.width + 1;
  if (size > MOST_FACTORED) {
    const diagonal = diagonalOf(design, curvatures);
    return (vector) => vector.map((entry, i) => entry / (diagonal[i] + ridge));
  }
  const matrix = { rows: size, columns: size, values: new Float64Array(size * size) };
  for (let start = 0; start < design.rows; start += CHUNK_ROWS) addRows(matrix, design, curvatures, start);
  const { values } = matrix;
  for (let i = 0; i < size; i++) {
    // Each pair of inputs was added on one side of the diagonal only.
    for (let j = 0; j < i; j++) values[i * size + j] = values[j * size + i] += values[i * size + j];
    values[i * size + i] = values[i * size + i] * (1 + JITTER) + ridge;
  }
  const inverse = inverseFactor(matrix);
  return (vector) => transposeMultiplyVector(inverse, multiplyVector(inverse, vector));
}

function addRows(
  { columns: size, values: matrix }: Matrix,
  design: Design,
  curvatures: Float64Array,
  start: number,
): void {
  const { numbers, ones, onesPerRow } = design;
  const rows = Math.min(CHUNK_ROWS, design.rows - start);
  const inputs = Int32Array.from([...numbers.map(({ input }) => input), design.width]);
  const columns = inputs.length;
  const roots = curvatures.slice(start, start + rows).map(Math.sqrt);
  const scaled = new Float64Array(rows * columns);
  for (let j = 0; j < columns; j++) {
    const values = numbers[j]?.values;
    for (let i = 0; i < rows; i++) scaled[i * columns + j] = values ? roots[i] * values[start + i] : roots[i];
  }

  const dense = gram({ rows, columns, values: scaled }).values;
  for (let j = 0; j < columns; j++) {
    for (let k = j; k < columns; k++) matrix[inputs[j] * size + inputs[k]] += dense[j * columns + k];
  }
  for (let i = 0; i < rows; i++) {
    const [root, end] = [roots[i], (start + i + 1) * onesPerRow];
    for (let at = end - onesPerRow; at < end; at++) {
      const row = ones[at] * size;
      for (let other = at; other < end; other++) matrix[row + ones[other]] += root * root;
      for (let j = 0; j < columns; j++) matrix[row + inputs[j]] += root * scaled[i * columns + j];
    }
  }
}

function diagonalOf({ width, numbers, ones, onesPerRow }: Design, curvatures: Float64Array): Float64Array {
  const diagonal = new Float64Array(width + 1);
  for (let row = 0, at = 0; row < curvatures.length; row++) {
    diagonal[width] += curvatures[row];
    for (const end = at + onesPerRow; at < end; at++) diagonal[ones[at]] += curvatures[row];
  }
  for (const { input, values } of numbers)
    diagonal[input] = dot(
      curvatures,
      values.map((value) => value * value),
    );
  return diagonal;
}
