// Householder tridiagonalisation, then implicit QL (Golub and Van Loan, §8.3). QL logs its rotations instead of applying
// them, so they can be replayed on just the wanted vectors, a strip at a time. Unlike inverse iteration or Lanczos,
// that keeps the vectors of equal eigenvalues orthogonal, and misses none.

import { type Matrix, type MatrixInput, zeros } from '../algebra/matrix.js';
import { TheoremkitError } from '../errors.js';
import { type EigenKernels, eigenFallback, STRIP_WIDTH } from '../kernels/eigen-fallback.js';
import { WASM_BASE64 } from '../kernels/eigen-wasm.generated.js';
import { type KernelHeap, layOutHeap } from '../kernels/heap.js';
import { kernelLoader } from '../kernels/load.js';
import { quote } from '../text.js';
import { checkSymmetric, finiteResult, squareMatrix } from './checks.js';
import { largestSize, scaleFor } from './scaling.js';

/** `matrix · vectors = vectors · diag(values)` */
export interface SymmetricEigen {
  /** The eigenvalues, largest first. */
  readonly values: Float64Array;
  /** Orthonormal eigenvectors: column j belongs to `values[j]`. */
  readonly vectors: Matrix;
}

type Heap = KernelHeap<EigenKernels, 'matrix' | 'diagonal' | 'beside' | 'strip' | 'log' | 'end'>;

/** Matrices up to this size share one heap, since they tend to come by the thousand. */
const SMALL_SIZE = 128;

const load = /* @__PURE__ */ kernelLoader(WASM_BASE64, eigenFallback);
let smallHeap: Heap | undefined;

/**
 * The eigenvalues and eigenvectors of a symmetric matrix, with errors of the order of rounding in its largest
 * eigenvalue by size. So an exact 0 may come back as a tiny number. The signs of the vectors are arbitrary. O(n³).
 */
export function symmetricEigen(matrix: MatrixInput): SymmetricEigen {
  const square = squareMatrix(matrix);
  return decompose(square, square.rows);
}

/**
 * The `count` largest eigenvalues of a symmetric matrix and their vectors: the first of {@link symmetricEigen}'s, in
 * about a third of the time. Largest means most positive.
 * @example leadingEigen([[2, 1], [1, 2]], 1).values; // close to 3
 */
export function leadingEigen(matrix: MatrixInput, count: number): SymmetricEigen {
  const square = squareMatrix(matrix);
  if (Number.isInteger(count) && count >= 0 && count <= square.rows) return decompose(square, count);
  throw new TheoremkitError(
    'INVALID_OPTION',
    `count must be a whole number from 0 to the matrix's size, ${square.rows}, got ${quote(count)}.`,
  );
}

function decompose(square: Matrix, count: number): SymmetricEigen {
  const size = square.rows;
  const largest = largestSize(square.values);
  checkSymmetric(square, () => largest);
  const scale = scaleFor(largest);
  const heap = heapFor(size);
  const { at, f64, kernels } = heap;
  putUpper(f64, at.matrix / 8, square, scale);
  kernels.tridiagonalise(at.matrix, size, at.diagonal, at.beside, at.strip);
  // WebAssembly returns its offsets signed.
  const logEnd = kernels.diagonalise(at.diagonal, at.beside, size, at.log, at.end) >>> 0;
  if (logEnd === 0) throw new TheoremkitError('LIMIT_EXCEEDED', 'The eigenvalues did not converge.');

  const diagonal = f64.subarray(at.diagonal / 8, at.diagonal / 8 + size);
  const ranks = ranksOf(diagonal);
  const values = new Float64Array(count);
  const wanted: number[] = [];
  for (let i = 0; i < size; i++) {
    if (ranks[i] >= count) continue;
    values[ranks[i]] = diagonal[i] / scale;
    wanted.push(i);
  }
  const vectors = zeros(size, count);
  for (let first = 0; first < count; first += STRIP_WIDTH) {
    takeVectors(heap, logEnd, wanted.slice(first, first + STRIP_WIDTH), ranks, vectors);
  }
  return { values: finiteResult(values), vectors };
}

function heapFor(size: number): Heap {
  if (size > SMALL_SIZE) return newHeap(size);
  smallHeap ??= newHeap(SMALL_SIZE);
  return smallHeap;
}

function newHeap(size: number): Heap {
  // QL takes about n² rotations. Pages of the log that stay unused cost nothing.
  const log = 16 * 3 * size * size;
  const strip = 8 * STRIP_WIDTH * size;
  return layOutHeap(load, { matrix: 8 * size * size, diagonal: 8 * size, beside: 8 * size, strip, log, end: 0 });
}

function putUpper(heap: Float64Array, start: number, { rows, values }: Matrix, scale: number): void {
  for (let i = 0; i < rows; i++) {
    for (let j = i; j < rows; j++) {
      heap[start + i * rows + j] = (values[i * rows + j] * scale + values[j * rows + i] * scale) / 2;
    }
  }
}

/** How many values come before each, largest first. Counting is quicker than sorting at small sizes, and lost in the rest at large ones. */
function ranksOf(values: Float64Array): number[] {
  const ranks: number[] = [];
  for (let i = 0; i < values.length; i++) {
    let rank = 0;
    for (let j = 0; j < i; j++) rank += +(values[j] >= values[i]);
    for (let j = i + 1; j < values.length; j++) rank += +(values[j] > values[i]);
    ranks.push(rank);
  }
  return ranks;
}

/** Fills in the vectors of the eigenvalues at these ascending `places` on the diagonal. */
function takeVectors({ at, f64, kernels }: Heap, logEnd: number, places: number[], ranks: number[], out: Matrix): void {
  const { rows, columns, values } = out;
  const strip = at.strip / 8;
  f64.fill(0, strip, strip + rows * STRIP_WIDTH);
  for (let j = 0; j < places.length; j++) f64[strip + places[j] * STRIP_WIDTH + j] = 1;
  kernels.backTransform(at.strip, places[places.length - 1], at.matrix, rows, at.log, logEnd);
  for (let j = 0; j < places.length; j++) {
    const column = ranks[places[j]];
    for (let i = 0; i < rows; i++) values[i * columns + column] = f64[strip + i * STRIP_WIDTH + j];
  }
}
