import { type Matrix, multiply, transpose } from '@theoremkit/core';
import type { Poll } from '@theoremkit/core/internal/work';
import { relative } from '../rotation/matrices.js';
import { fillStack, startOf } from '../rotation/wigner.js';
import type { Orientations } from '../sample.js';
import { type Block, sizeOf, WORLD } from './blocks.js';

/** A rotation that some blocks use, with its Wigner matrices up to the highest degree among them. */
export interface Frame {
  readonly from: number;
  readonly body: number;
  degree: number;
  stack: Float64Array;
}

/** Works out the functions of some blocks, a row at a time. */
export class Expansion {
  readonly blocks: readonly Block[];
  readonly size: number;
  readonly frames: readonly Frame[];
  /** For each block, the frame of each factor. */
  readonly framesOf: readonly (readonly Frame[])[];
  readonly #rotation = new Float64Array(9);
  readonly #fibre: Float64Array;

  constructor(blocks: readonly Block[]) {
    const frames = new Map<string, Frame>();
    this.framesOf = blocks.map(({ factors }) =>
      factors.map(({ from, body, degree }) => {
        const frame = frames.get(`${from} ${body}`) ?? { from, body, degree: 0, stack: new Float64Array(0) };
        frames.set(`${from} ${body}`, frame);
        if (degree > frame.degree) [frame.degree, frame.stack] = [degree, new Float64Array(startOf(degree + 1))];
        return frame;
      }),
    );
    this.blocks = blocks;
    this.size = sizeOf(blocks);
    this.frames = [...frames.values()];
    this.#fibre = new Float64Array(2 * Math.max(0, ...this.frames.map(({ degree }) => degree)) + 1);
  }

  /** Fills the frames' stacks for this row. */
  load({ bodies, matrices }: Orientations, row: number): void {
    const rotation = this.#rotation;
    for (const { from, body, degree, stack } of this.frames) {
      const at = 9 * (row * bodies + body);
      if (from === WORLD) for (let k = 0; k < 9; k++) rotation[k] = matrices[at + k];
      else relative(matrices, 9 * (row * bodies + from), matrices, at, rotation);
      fillStack(rotation, degree, stack);
    }
  }

  /** Writes all the functions of a row to `out`, from `at` on. */
  writeRow(data: Orientations, row: number, out: Float64Array, at: number): void {
    this.load(data, row);
    for (let b = 0, to = at; b < this.blocks.length; to += this.blocks[b++].size) this.writeBlock(b, out, to);
  }

  /** Writes one block's functions of the row that is loaded. */
  writeBlock(index: number, out: Float64Array, at: number): void {
    const { factors, tensors, scale, size } = this.blocks[index];
    const frames = this.framesOf[index];
    if (tensors.length === 0 && factors.length === 1) {
      const { stack } = frames[0];
      const start = startOf(factors[0].degree);
      for (let k = 0; k < size; k++) out[at + k] = scale * stack[start + k];
    } else if (tensors.length === 0) {
      out[at] = scale;
      // A Kronecker product, grown in place from the back.
      for (let f = 0, length = 1; f < factors.length; f++) {
        const { stack } = frames[f];
        const start = startOf(factors[f].degree);
        const width = startOf(factors[f].degree + 1) - start;
        for (let i = length - 1; i >= 0; i--) {
          const value = out[at + i];
          for (let k = 0, to = at + i * width; k < width; k++) out[to + k] = value * stack[start + k];
        }
        length *= width;
      }
    }
    for (let t = 0; t < tensors.length; t++) {
      const tensor = tensors[t];
      const start = at + t * tensor.length;
      for (let k = 0; k < tensor.length; k++) out[start + k] = scale * tensor[k];
      for (let f = factors.length - 1, stride = 1; f >= 0; stride *= 2 * factors[f--].degree + 1) {
        turnIndex(out, start, tensor.length, stride, frames[f].stack, factors[f].degree, this.#fibre);
      }
    }
  }
}

/** Multiplies a tensor, in place, by a Wigner matrix along the index whose step is `stride`. */
function turnIndex(
  out: Float64Array,
  start: number,
  length: number,
  stride: number,
  stack: Float64Array,
  degree: number,
  fibre: Float64Array,
): void {
  const side = 2 * degree + 1;
  const matrix = startOf(degree);
  for (let outer = start; outer < start + length; outer += side * stride) {
    for (let at = outer; at < outer + stride; at++) {
      for (let m = 0; m < side; m++) fibre[m] = out[at + m * stride];
      for (let k = 0; k < side; k++) {
        let total = 0;
        for (let m = 0; m < side; m++) total += fibre[m] * stack[matrix + m * side + k];
        out[at + k * stride] = total;
      }
    }
  }
}

/** The rows' functions, a few rows at a time in one buffer, so that memory does not grow with the rows. `spare` columns come first. */
export function* batches(
  blocks: readonly Block[],
  data: Orientations,
  poll?: Poll,
  { spare = 0, most = 256 } = {},
): Generator<[features: Matrix, first: number]> {
  const expansion = new Expansion(blocks);
  const columns = spare + expansion.size;
  const step = Math.min(data.count, most, Math.ceil(2 ** 21 / columns));
  const values = new Float64Array(step * columns);
  for (let first = 0; first < data.count; first += step) {
    poll?.();
    const rows = Math.min(step, data.count - first);
    for (let i = 0; i < rows; i++) expansion.writeRow(data, first + i, values, i * columns + spare);
    yield [{ rows, columns, values: values.subarray(0, rows * columns) }, first];
  }
}

/** The predictions of each of several `weights`. */
export function evaluate(
  blocks: readonly Block[],
  data: Orientations,
  weights: readonly Float64Array[],
  poll?: Poll,
): Float64Array[] {
  const [columns, predictions] = [transpose(weights), weights.map(() => new Float64Array(data.count))];
  for (const [features, first] of batches(blocks, data, poll)) {
    const { values } = multiply(features, columns);
    for (let k = 0; k < values.length; k++)
      predictions[k % weights.length][first + Math.floor(k / weights.length)] = values[k];
  }
  return predictions;
}

/** Φᵀv: the sum of the rows' functions, each row weighted by its value. */
export function correlate(
  blocks: readonly Block[],
  data: Orientations,
  values: Float64Array,
  poll?: Poll,
): Float64Array {
  const expansion = new Expansion(blocks);
  const [functions, sums] = [new Float64Array(expansion.size), new Float64Array(expansion.size)];
  for (let row = 0; row < data.count; row++) {
    if (row % 64 === 0) poll?.();
    expansion.writeRow(data, row, functions, 0);
    const value = values[row];
    for (let k = 0; k < sums.length; k++) sums[k] += value * functions[k];
  }
  return sums;
}
