import { type KernelHeap, kernelLoader, layOutHeap } from '@theoremkit/core/internal/kernels';
import { fallbackKernels, type Kernels } from '../kernels/fallback.js';
import { WASM_BASE64 } from '../kernels/wasm.generated.js';

/** Room for the features of the training windows, where the kernels can reach them. */
export interface FeatureRows {
  readonly heap: KernelHeap<Kernels, 'rows' | 'weights' | 'gradient'>;
  readonly rows: readonly Float32Array[];
}

const load = kernelLoader(WASM_BASE64, fallbackKernels);

export function allocateRows(count: number, length: number, classCount: number): FeatureRows {
  const vectors = 8 * length * classCount;
  const heap = layOutHeap(load, { weights: vectors, gradient: vectors, rows: 4 * count * length });
  const rowAt = (i: number): Float32Array => new Float32Array(heap.u8.buffer, heap.at.rows + 4 * i * length, length);
  return { heap, rows: Array.from({ length: count }, (_, i) => rowAt(i)) };
}
