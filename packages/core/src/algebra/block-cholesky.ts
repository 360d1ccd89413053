// Left-looking blocked Cholesky, by panels of rows. n³/3 operations, nearly all in the kernel for Gram matrices.

import { dotFrom } from '../kernels/fallback.js';
import { BLOCK_SIDE, heap, kernels, LEFT, OUT, RIGHT, SCRATCH, takePiece } from '../kernels/workspace.js';
import { putBlock } from './copy-block.js';
import type { Matrix } from './matrix.js';

/** Within a panel, rows are finished one by one at a third of the speed. */
const PANEL_HEIGHT = 48;

/**
 * Overwrites a symmetric matrix, of which only the upper triangle counts, with the upper triangular U for which
 * `Uᵀ·U` is that matrix. Returns false, leaving it spoilt, at a pivot that is not positive.
 */
export function factorInPlace(matrix: Matrix): boolean {
  const size = matrix.rows;
  for (let top = 0; top < size; top += PANEL_HEIGHT) {
    const height = Math.min(PANEL_HEIGHT, size - top);
    for (let left = top; left < size; left += BLOCK_SIDE) {
      const width = Math.min(BLOCK_SIDE, size - left);
      // The kernels only add, so they work on the Schur complement's negative.
      putBlock(OUT, matrix, top, left, height, width);
      negate(heap(), OUT / 8, OUT / 8 + height * width);
      for (let above = 0; above < top; above += BLOCK_SIDE) {
        const depth = Math.min(BLOCK_SIDE, top - above);
        putBlock(LEFT, matrix, above, top, depth, height);
        putBlock(RIGHT, matrix, above, left, depth, width);
        kernels().addGram(LEFT, RIGHT, OUT, height, depth, width, SCRATCH);
      }
      if (!finishRows(matrix, top, left, height, width)) return false;
    }
  }
  for (let i = 1; i < size; i++) matrix.values.fill(0, i * size, i * size + i);
  return true;
}

/** The x with `Uᵀ·U·x = vector`. */
export function solveFactored({ rows, values }: Matrix, vector: Float64Array): Float64Array {
  const x = vector.slice();
  for (let i = 0; i < rows; i++) {
    const known = x[i] / values[i * rows + i];
    x[i] = known;
    for (let j = i + 1; j < rows; j++) x[j] -= known * values[i * rows + j];
  }
  for (let i = rows - 1; i >= 0; i--) {
    x[i] = (x[i] - dotFrom(values, i * rows + i + 1, x.subarray(i + 1))) / values[i * rows + i];
  }
  return x;
}

function negate(values: Float64Array, start: number, end: number): void {
  for (let at = start; at < end; at++) values[at] = -values[at];
}

/** Takes the panel's earlier rows out of each row of the block, and divides it by its pivot. */
function finishRows({ rows, values }: Matrix, top: number, left: number, height: number, width: number): boolean {
  const area = heap();
  for (let i = 0; i < height; i++) {
    const row = top + i;
    const start = OUT / 8 + i * width;
    for (let k = 0; k < i; k++) area[RIGHT / 8 + k] = values[(top + k) * rows + row];
    kernels().addTransposeVector(OUT, RIGHT, 8 * start, i, width);
    const pivot = left === top ? Math.sqrt(-area[start + i]) : values[row * rows + row];
    if (!(pivot > 0)) return false;
    if (left === top) area.fill(0, start, start + i);
    for (let at = start; at < start + width; at++) area[at] = (0 - area[at]) / pivot;
    if (left === top) area[start + i] = pivot;
    takePiece(8 * start, values, row * rows + left, width);
  }
  return true;
}
