import { gram } from '@theoremkit/core';
import { packedLength } from '../geometry/symmetric.js';

/** The share of a covariance that is replaced by a multiple of the identity, since cleaning lowers the rank. */
const SHRINKAGE = 0.01;

interface Moments {
  readonly sums: Float64Array;
  readonly products: Float64Array;
}

/**
 * Writes the shrunk covariance of the window at each start to `out`, as an upper triangle. The signals are band-passed,
 * so their means are too small for the one-pass formula to lose digits. O(samples · channels²).
 */
export function writeCovariances(
  signals: readonly Float64Array[],
  starts: readonly number[],
  { length, step }: { length: number; step: number },
  out: readonly Float32Array[],
): void {
  const size = signals.length;
  // Where the step divides the window, windows share the moments of whole steps.
  const hop = length % step === 0 ? step : length;
  const block = new Float64Array(hop * size);
  const known = new Map<number, Moments>();
  const [means, covariance] = [new Float64Array(size), new Float64Array(packedLength(size))];
  for (const [w, start] of starts.entries()) {
    for (const earlier of known.keys()) if (earlier < start) known.delete(earlier);
    means.fill(0);
    covariance.fill(0);
    for (let at = start; at < start + length; at += hop) {
      const moments = known.get(at) ?? momentsOf(signals, at, hop, block);
      known.set(at, moments);
      addMoments(moments, 1 / length, means, covariance);
    }
    centreAndShrink(covariance, means, out[w]);
  }
}

function momentsOf(signals: readonly Float64Array[], start: number, rows: number, block: Float64Array): Moments {
  const columns = signals.length;
  const sums = new Float64Array(columns);
  for (let c = 0; c < columns; c++) {
    const signal = signals[c];
    let total = 0;
    for (let t = start, at = c; t < start + rows; t++, at += columns) {
      block[at] = signal[t];
      total += signal[t];
    }
    sums[c] = total;
  }
  return { sums, products: gram({ rows, columns, values: block }).values };
}

function addMoments({ sums, products }: Moments, weight: number, means: Float64Array, packed: Float64Array): void {
  const size = sums.length;
  for (let i = 0, at = 0; i < size; i++) {
    means[i] += weight * sums[i];
    for (let j = i; j < size; j++) packed[at++] += weight * products[i * size + j];
  }
}

function centreAndShrink(packed: Float64Array, means: Float64Array, out: Float32Array): void {
  const size = means.length;
  let trace = 0;
  for (let i = 0, at = 0; i < size; at += size - i, i++) trace += packed[at] - means[i] * means[i];
  for (let i = 0, at = 0; i < size; i++) {
    for (let j = i; j < size; j++, at++) {
      out[at] = (1 - SHRINKAGE) * (packed[at] - means[i] * means[j]) + (i === j ? (SHRINKAGE * trace) / size : 0);
    }
  }
}
