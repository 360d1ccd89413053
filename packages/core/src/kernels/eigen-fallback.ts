// The kernels of assembly/eigen/index.ts in JavaScript, adding in the same order. They expect a matrix scaled to size 1.

import { axpyInto, dotFrom } from './fallback.js';

/** Arrays are given as byte offsets into the heap. */
export interface EigenKernels {
  /**
   * Reduces a symmetric matrix, of which only the upper triangle is read, to its tridiagonal form `diagonal` and
   * `beside`. Row k is left holding the reflection I − τ·v·vᵀ that cleared it: τ on the diagonal, then v.
   */
  tridiagonalise(matrix: number, size: number, diagonal: number, beside: number, work: number): void;
  /**
   * Implicit QL with Wilkinson's shift, which leaves the eigenvalues in `diagonal`. Each sweep logs its rotations as
   * (cosine, sine), then its (top, bottom) rows. Returns the end of the log, or 0 if it would pass `logEnd`.
   */
  diagonalise(diagonal: number, beside: number, size: number, log: number, logEnd: number): number;
  /** Turns a strip of unit vectors, all zero below row `reach`, into eigenvectors by undoing the log and the reflections. */
  backTransform(strip: number, reach: number, matrix: number, size: number, log: number, logEnd: number): void;
}

/** The columns of a strip: as many vectors as stay in registers. */
export const STRIP_WIDTH = 8;

// Far below rounding. On a regular matrix of low rank, such as all ones, each reflection leaves only the rounding
// error of the one before; reflecting that again and again would underflow, and the vectors lose their orthogonality.
const NEGLIGIBLE = 1e-20;
const LEAST_RADIUS = 1e-140;

export function eigenFallback(buffer: ArrayBuffer): EigenKernels {
  const at = (offset: number, length: number): Float64Array => new Float64Array(buffer, offset, length);
  return {
    tridiagonalise: (matrix, size, diagonal, beside, work) =>
      tridiagonalise(at(matrix, size * size), at(diagonal, size), at(beside, size), at(work, size)),
    diagonalise(diagonal, beside, size, log, logEnd) {
      const used = diagonalise(at(diagonal, size), at(beside, size), at(log, (logEnd - log) / 8));
      return used < 0 ? 0 : log + 8 * used;
    },
    backTransform(strip, reach, matrix, size, log, logEnd) {
      const rows = at(strip, size * STRIP_WIDTH);
      undoRotations(rows, reach, at(log, (logEnd - log) / 8));
      undoReflections(rows, at(matrix, size * size), size);
    },
  };
}

function tridiagonalise(matrix: Float64Array, diagonal: Float64Array, beside: Float64Array, work: Float64Array): void {
  const size = diagonal.length;
  for (let k = 0; k < size; k++) {
    const corner = k * (size + 1);
    const v = matrix.subarray(corner + 1, (k + 1) * size);
    const head = v[0] ?? 0;
    const tail = dotFrom(v, 1, v.subarray(1));
    diagonal[k] = matrix[corner];
    beside[k] = head;
    matrix[corner] = 0;
    if (tail <= NEGLIGIBLE * NEGLIGIBLE) continue;

    const norm = Math.sqrt(head * head + tail);
    const tau = 1 / (norm * (norm + Math.abs(head)));
    beside[k] = head > 0 ? -norm : norm;
    v[0] = head - beside[k];
    matrix[corner] = tau;

    // The rest of the matrix loses v·wᵀ + w·vᵀ.
    const w = work.subarray(0, v.length).fill(0);
    for (let i = 0, row = corner + size + 1; i < v.length; i++, row += size + 1) {
      for (let j = i + 1; j < v.length; j++) w[j] += v[i] * matrix[row + j - i];
      w[i] = tau * (w[i] + matrix[row] * v[i] + dotFrom(matrix, row + 1, v.subarray(i + 1)));
    }
    axpyInto(-0.5 * tau * dotFrom(w, 0, v), v, w, w);
    for (let i = 0, row = corner + size + 1; i < v.length; i++, row += size + 1) {
      for (let j = i; j < v.length; j++) matrix[row + j - i] -= v[i] * w[j] + w[i] * v[j];
    }
  }
}

function diagonalise(diagonal: Float64Array, beside: Float64Array, log: Float64Array): number {
  const size = diagonal.length;
  let used = 0;
  for (let top = 0; top < size; ) {
    let bottom = top;
    for (; bottom + 1 < size; bottom++) {
      const around = Math.abs(diagonal[bottom]) + Math.abs(diagonal[bottom + 1]);
      if (Math.abs(beside[bottom]) <= Number.EPSILON * around + NEGLIGIBLE) break;
    }
    if (bottom === top) {
      top++;
      continue;
    }
    if (used + 2 * (bottom - top + 1) > log.length) return -1;

    const slope = (diagonal[top + 1] - diagonal[top]) / (2 * beside[top]);
    const root = Math.sqrt(slope * slope + 1);
    let pivot = diagonal[bottom] - diagonal[top] + beside[top] / (slope < 0 ? slope - root : slope + root);
    let [sine, cosine, moved, row] = [1, 1, 0, bottom];
    // Chase the bulge upwards.
    for (; row > top; row--) {
      const bulge = sine * beside[row - 1];
      const kept = cosine * beside[row - 1];
      const radius = Math.sqrt(bulge * bulge + pivot * pivot);
      if (radius < LEAST_RADIUS) break;
      beside[row] = radius;
      sine = bulge / radius;
      cosine = pivot / radius;
      const lower = diagonal[row] - moved;
      const turn = (diagonal[row - 1] - lower) * sine + 2 * cosine * kept;
      moved = sine * turn;
      diagonal[row] = lower + moved;
      pivot = cosine * turn - kept;
      log[used++] = cosine;
      log[used++] = sine;
    }
    diagonal[row] -= moved;
    beside[row] = pivot;
    beside[bottom] = 0;
    log[used++] = row;
    log[used++] = bottom;
  }
  return used;
}

function undoRotations(strip: Float64Array, reach: number, log: Float64Array): void {
  for (let end = log.length, lowest = reach; end > 0; ) {
    const [top, bottom] = [log[end - 2], log[end - 1]];
    if (top <= lowest) {
      for (let row = top, at = end - 4; row < bottom; row++, at -= 2) {
        for (let i = row * STRIP_WIDTH; i < (row + 1) * STRIP_WIDTH; i++) {
          const entry = strip[i];
          strip[i] = log[at] * entry + log[at + 1] * strip[i + STRIP_WIDTH];
          strip[i + STRIP_WIDTH] = log[at] * strip[i + STRIP_WIDTH] - log[at + 1] * entry;
        }
      }
      lowest = Math.max(lowest, bottom);
    }
    end -= 2 * (bottom - top + 1);
  }
}

function undoReflections(strip: Float64Array, matrix: Float64Array, size: number): void {
  for (let k = size - 2; k >= 0; k--) {
    const tau = matrix[k * size + k];
    if (tau === 0) continue;
    for (let column = 0; column < STRIP_WIDTH; column++) {
      let along = 0;
      for (let i = k + 1; i < size; i++) along += matrix[k * size + i] * strip[i * STRIP_WIDTH + column];
      along *= -tau;
      for (let i = k + 1; i < size; i++) strip[i * STRIP_WIDTH + column] += matrix[k * size + i] * along;
    }
  }
}
