// The kernel ΦΦᵀ, for more functions than rows. By the addition theorem, a block of plain products adds Π(2l + 1)χₗ, where
// χₗ is the character of the turn between two rows. So its cost does not depend on its size.
import { axpy, gram, type Matrix, transpose } from '@theoremkit/core';
import type { Poll } from '@theoremkit/core/internal/work';
import type { Orientations } from '../sample.js';
import { type Block, sizeOf } from './blocks.js';
import { batches, Expansion } from './expansion.js';

const MOST_COLUMNS = 2000;

export function kernelMatrix(blocks: readonly Block[], data: Orientations, poll?: Poll): Matrix {
  const plain = blocks.filter(({ tensors }) => tensors.length === 0);
  const values = characterSums(plain, data, poll);
  const contracted = blocks.filter(({ tensors }) => tensors.length > 0);
  while (contracted.length > 0) {
    const part = contracted.splice(0, 1);
    while (contracted.length > 0 && sizeOf(part) < MOST_COLUMNS) part.push(...contracted.splice(0, 1));
    const columns = sizeOf(part);
    const features = { rows: data.count, columns, values: new Float64Array(data.count * columns) };
    for (const [batch, first] of batches(part, data, poll)) features.values.set(batch.values, first * columns);
    axpy(1, gram(transpose(features)).values, values, values);
  }
  return { rows: data.count, columns: data.count, values };
}

function characterSums(blocks: readonly Block[], data: Orientations, poll?: Poll): Float64Array {
  const { count } = data;
  const expansion = new Expansion(blocks);
  const { frames } = expansion;
  const rotations = frames.map(() => new Float64Array(9 * count));
  for (let row = 0; row < count; row++) {
    expansion.load(data, row);
    for (const [f, { stack }] of frames.entries()) rotations[f].set(stack.subarray(1, 10), 9 * row);
  }
  // For each frame and degree, the character between one row and each earlier one.
  const characters = frames.map(({ degree }) =>
    Array.from({ length: degree + 1 }, () => new Float64Array(count).fill(1)),
  );
  const terms = blocks.map(({ factors }, b) =>
    factors.map(({ degree }, f) => characters[frames.indexOf(expansion.framesOf[b][f])][degree]),
  );
  const [kernel, product] = [new Float64Array(count * count), new Float64Array(count)];
  for (let i = 0; i < count; i++) {
    poll?.();
    for (const [f, chi] of characters.entries()) fillCharacters(rotations[f], i, chi);
    for (const [b, factors] of terms.entries()) {
      product.fill(blocks[b].scale ** 2, 0, i + 1);
      for (const chi of factors) for (let j = 0; j <= i; j++) product[j] *= chi[j];
      for (let j = 0; j <= i; j++) kernel[i * count + j] += product[j];
    }
    for (let j = 0; j < i; j++) kernel[j * count + i] = kernel[i * count + j];
  }
  return kernel;
}

function fillCharacters(rotations: Float64Array, i: number, chi: readonly Float64Array[]): void {
  const traces = chi[1];
  for (let j = 0; j <= i; j++) {
    let trace = 0;
    for (let k = 0; k < 9; k++) trace += rotations[9 * i + k] * rotations[9 * j + k];
    traces[j] = trace;
  }
  for (let l = 2; l < chi.length; l++) {
    const [before, last, next] = [chi[l - 2], chi[l - 1], chi[l]];
    for (let j = 0; j <= i; j++) next[j] = (traces[j] - 1) * last[j] - before[j];
  }
}
