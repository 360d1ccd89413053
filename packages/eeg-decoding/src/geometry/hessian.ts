// The Hessian of the mean squared Riemannian distance. In each whitened covariance's eigenvectors, it scales entry
// (i, j) by x·coth x, where x = ½ ln(λᵢ/λⱼ). It only steers a step, so 32-bit floats do, in a third of the time.

import { type KernelHeap, layOutHeap } from '@theoremkit/core/internal/kernels';
import type { SymmetricEigen } from '@theoremkit/core/internal/numeric';
import type { Kernels } from '../kernels/fallback.js';
import { loadKernels } from '../kernels/load.js';

export class Hessian {
  readonly #size: number;
  /** The size, padded with zeros to whole tiles. */
  readonly #side: number;
  readonly #count: number;
  /** `terms` has three squares for each covariance: its eigenvectors, their transpose and the factors. */
  readonly #heap: KernelHeap<Kernels, 'terms' | 'direction' | 'half' | 'whole' | 'total'>;
  readonly #f32: Float32Array;
  readonly #logarithms: Float64Array;

  /** Room for `count` covariances of `size` channels. */
  constructor(size: number, count: number) {
    const side = 4 * Math.ceil(size / 4);
    const bytes = 4 * side * side;
    [this.#size, this.#side, this.#count] = [size, side, count];
    const regions = { terms: 3 * count * bytes, direction: bytes, half: bytes, whole: bytes, total: 2 * bytes };
    this.#heap = layOutHeap(loadKernels, regions);
    this.#f32 = new Float32Array(this.#heap.u8.buffer);
    this.#logarithms = new Float64Array(size);
  }

  set(index: number, { values, vectors: { values: entries } }: SymmetricEigen): void {
    const size = this.#size;
    const side = this.#side;
    const f32 = this.#f32;
    const logarithms = this.#logarithms;
    const vectors = this.#heap.at.terms / 4 + 3 * index * side * side;
    const transposed = vectors + side * side;
    const factors = transposed + side * side;
    for (let i = 0; i < size; i++) {
      logarithms[i] = Math.log(values[i]);
      for (let j = 0; j < size; j++)
        f32[vectors + i * side + j] = f32[transposed + j * side + i] = entries[i * size + j];
      for (let j = 0; j <= i; j++) {
        const x = (logarithms[j] - logarithms[i]) / 2;
        const factor = x < 1e-5 ? 1 : (x * (values[j] + values[i])) / (values[j] - values[i]);
        f32[factors + i * side + j] = f32[factors + j * side + i] = factor;
      }
    }
  }

  /** The image of a symmetric matrix. */
  times(matrix: Float64Array): Float64Array {
    const [size, side, { at, kernels, f64 }] = [this.#size, this.#side, this.#heap];
    const area = side * side;
    for (let i = 0; i < size; i++)
      this.#f32.set(matrix.subarray(i * size, (i + 1) * size), at.direction / 4 + i * side);
    const total = f64.subarray(at.total / 8, at.total / 8 + area).fill(0);
    for (let k = 0, vectors = at.terms; k < this.#count; k++, vectors += 12 * area) {
      const transposed = vectors + 4 * area;
      kernels.crossProduct(at.direction, vectors, at.half, side);
      kernels.crossProduct(vectors, at.half, at.whole, side);
      kernels.scaleRow(at.whole, transposed + 4 * area, area);
      kernels.crossProduct(at.whole, transposed, at.half, side);
      kernels.crossProduct(transposed, at.half, at.whole, side);
      kernels.addRow(1 / this.#count, at.whole, at.total, area);
    }
    return matrix.map((_, place) => {
      const [i, j] = [Math.floor(place / size), place % size];
      return (total[i * side + j] + total[j * side + i]) / 2;
    });
  }

  release(): void {
    this.#heap.release();
  }
}
