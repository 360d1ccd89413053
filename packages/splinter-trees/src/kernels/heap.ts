import { type KernelHeap, layOutHeap } from '@theoremkit/core/internal';
import { type Kernels, loadKernels } from './kernels.js';

export type Heap<Region extends string = never> = KernelHeap<Kernels, Region>;

export function createHeap<Region extends string>(bytesOf: Record<Region, number>): Heap<Region> {
  return layOutHeap(loadKernels, bytesOf);
}
