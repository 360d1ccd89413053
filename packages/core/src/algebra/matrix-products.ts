// Cache-blocked matrix products (GEMM and SYRK in BLAS). O(m · n · k).

import { TheoremkitError } from '../errors.js';
import { addProduct } from '../kernels/fallback.js';
import { BLOCK_SIDE, clear, kernels, LEFT, OUT, RIGHT, SCRATCH } from '../kernels/workspace.js';
import { putBlock, takeBlock } from './copy-block.js';
import { type Matrix, type MatrixInput, readMatrix, shapeOf, toMatrix, zeros } from './matrix.js';

/**
 * The matrix product `left · right`. Each entry adds its terms in order, exactly as the textbook loop does.
 * @example toArrays(multiply([[1, 2], [3, 4]], [[0, 1], [1, 0]])); // [[2, 1], [4, 3]]
 */
export function multiply(left: MatrixInput, right: MatrixInput): Matrix {
  const a = readMatrix(left, 'left');
  const b = readMatrix(right, 'right');
  if (a.columns !== b.rows) {
    throw new TheoremkitError(
      'SHAPE_MISMATCH',
      `Cannot multiply ${shapeOf(a)} by ${shapeOf(b)}: left needs as many columns as right has rows.`,
    );
  }
  return multiplyInto(a, b, zeros(a.rows, b.columns));
}

/** The same without checks, over what `product` held. For small matrices by the thousand, allocating costs as much. */
export function multiplyInto(a: Matrix, b: Matrix, product: Matrix): Matrix {
  if (!isWorthCopying(a.rows, a.columns, b.columns)) {
    addProduct(a.values, b.values, product.values.fill(0), a.rows, a.columns, b.columns, false);
    return product;
  }
  forEachSpan(0, a.rows, (i, height) => {
    forEachSpan(0, b.columns, (j, width) => {
      clear(OUT, height * width);
      forEachSpan(0, a.columns, (k, depth) => {
        putBlock(LEFT, a, i, k, height, depth);
        putBlock(RIGHT, b, k, j, depth, width);
        kernels().addMatrixProduct(LEFT, RIGHT, OUT, height, depth, width, SCRATCH);
      });
      takeBlock(OUT, product, i, j, height, width);
    });
  });
  return product;
}

/**
 * `matrixᵀ · matrix`: the dot products of the columns, exactly symmetric and in half the work of {@link multiply}.
 * @example toArrays(gram([[1, 2], [3, 4]])); // [[10, 14], [14, 20]]
 */
export function gram(matrix: MatrixInput): Matrix {
  const source = toMatrix(matrix);
  const { rows, columns, values } = source;
  const product = zeros(columns, columns);
  if (!isWorthCopying(columns, rows, columns)) {
    addProduct(values, values, product.values, columns, rows, columns, true, true);
    return mirrorUpper(product);
  }
  forEachSpan(0, columns, (i, height) => {
    forEachSpan(i, columns, (j, width) => {
      clear(OUT, height * width);
      forEachSpan(0, rows, (k, depth) => {
        putBlock(LEFT, source, k, i, depth, height);
        if (j !== i) putBlock(RIGHT, source, k, j, depth, width);
        kernels().addGram(LEFT, j === i ? LEFT : RIGHT, OUT, height, depth, width, SCRATCH);
      });
      takeBlock(OUT, product, i, j, height, width);
    });
  });
  return mirrorUpper(product);
}

/** On a small product or a single row, copying to the kernels takes longer than they save. */
function isWorthCopying(rows: number, depth: number, columns: number): boolean {
  return rows > 1 && rows * depth * columns >= 1024;
}

function forEachSpan(from: number, below: number, use: (start: number, length: number) => void): void {
  for (let start = from; start < below; start += BLOCK_SIDE) use(start, Math.min(BLOCK_SIDE, below - start));
}

function mirrorUpper(square: Matrix): Matrix {
  const { rows, values } = square;
  for (let i = 1; i < rows; i++) for (let j = 0; j < i; j++) values[i * rows + j] = values[j * rows + i];
  return square;
}
