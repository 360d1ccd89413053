import { type KernelHeap, layOutHeap } from '@theoremkit/core/internal/kernels';
import type { Kernels } from '../kernels/fallback.js';
import { loadKernels } from '../kernels/load.js';

/** Room for the features of the training windows, where the kernels can reach them. */
export interface FeatureRows {
  readonly heap: KernelHeap<Kernels, 'rows' | 'weights' | 'gradient'>;
  readonly rows: readonly Float32Array[];
}

export function allocateRows(count: number, length: number, classCount: number): FeatureRows {
  const vectors = 8 * length * classCount;
  const heap = layOutHeap(loadKernels, { weights: vectors, gradient: vectors, rows: 4 * count * length });
  const rowAt = (i: number): Float32Array => new Float32Array(heap.u8.buffer, heap.at.rows + 4 * i * length, length);
  return { heap, rows: Array.from({ length: count }, (_, i) => rowAt(i)) };
}
