import { fallbackKernels, type Kernels } from './fallback.js';
import { kernelLoader } from './load.js';
import { WASM_BASE64 } from './wasm.generated.js';

/** Matrix products are worked on in square blocks of this side, so one small heap serves every size. */
export const BLOCK_SIDE = 256;

/** Vectors are worked on in pieces of this length, which are still in the cache when a kernel reads them. */
export const PIECE_LENGTH = 2048;

// Byte offsets of the heap's four areas. Each holds a block, and the padding that the scratch area needs.
const AREA_BYTES = 8 * (BLOCK_SIDE + 8) * BLOCK_SIDE;
// Large arrays start near a page boundary, and copying is slower when both ends do, so the areas start mid-page.
export const LEFT = 2048;
export const RIGHT = LEFT + AREA_BYTES;
export const OUT = RIGHT + AREA_BYTES;
export const SCRATCH = OUT + AREA_BYTES;

const load = kernelLoader(WASM_BASE64, fallbackKernels);
let loaded: { readonly heap: Float64Array; readonly kernels: Kernels } | undefined;

// Shared by all calls: none leaves anything there for the next, or runs the caller's code while using it.
function workspace(): NonNullable<typeof loaded> {
  if (!loaded) {
    const { buffer, kernels } = load(SCRATCH + AREA_BYTES);
    loaded = { heap: new Float64Array(buffer), kernels };
  }
  return loaded;
}

export function kernels(): Kernels {
  return workspace().kernels;
}

export function heap(): Float64Array {
  return workspace().heap;
}

export function clear(area: number, length: number): void {
  workspace().heap.fill(0, area / 8, area / 8 + length);
}

export function putPiece(area: number, source: Float64Array, start: number, length: number): void {
  workspace().heap.set(length === source.length ? source : source.subarray(start, start + length), area / 8);
}

export function takePiece(area: number, target: Float64Array, start: number, length: number): void {
  target.set(workspace().heap.subarray(area / 8, area / 8 + length), start);
}
