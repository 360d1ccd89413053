import type { Backend } from '@theoremkit/core';
import { type Kernels, loadKernels, type Pointer } from './kernels.js';

/** One block of memory, cut into named regions, and the kernels that work on it. */
export interface Heap<Region extends string = never> {
  readonly at: Readonly<Record<Region, Pointer>>;
  readonly kernels: Kernels;
  readonly backend: Backend;
  readonly u8: Uint8Array;
  readonly u32: Uint32Array;
  readonly f64: Float64Array;
}

const CACHE_LINE = 64;

export function createHeap<Region extends string>(bytesOf: Record<Region, number>): Heap<Region> {
  const at = {} as Record<Region, Pointer>;
  let size = 0;
  for (const region of Object.keys(bytesOf) as Region[]) {
    at[region] = size;
    size += Math.ceil(bytesOf[region] / CACHE_LINE) * CACHE_LINE;
  }
  const { buffer, kernels, backend } = loadKernels(size);
  return {
    at,
    kernels,
    backend,
    u8: new Uint8Array(buffer),
    u32: new Uint32Array(buffer),
    f64: new Float64Array(buffer),
  };
}
