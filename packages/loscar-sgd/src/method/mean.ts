import { precisionOf, type Vector, zeros } from '../vector.js';

const BLOCK = 4096;

/** Adds in double precision and in the order given, so that one order of workers gives the same bits everywhere. */
export function meanOf<V extends Vector>(vectors: readonly V[]): V {
  const { length } = vectors[0];
  const mean = zeros(precisionOf(vectors[0]), length) as V;
  const sums = new Float64Array(Math.min(BLOCK, length));
  for (let start = 0; start < length; start += BLOCK) {
    const width = Math.min(BLOCK, length - start);
    sums.fill(0);
    for (const vector of vectors) for (let k = 0; k < width; k++) sums[k] += vector[start + k];
    for (let k = 0; k < width; k++) mean[start + k] = sums[k] / vectors.length;
  }
  return mean;
}

/** The mean squared distance of the vectors from their `mean`. */
export function disagreementOf(vectors: readonly Vector[], mean: Vector): number {
  let sum = 0;
  for (const vector of vectors) for (let k = 0; k < mean.length; k++) sum += (vector[k] - mean[k]) ** 2;
  return sum / vectors.length;
}

/** The mean of the numbers that are known, or `null` if none is. */
export function meanOfKnown(numbers: readonly (number | null)[]): number | null {
  const known = numbers.filter((number) => number !== null);
  return known.length > 0 ? known.reduce((sum, number) => sum + number) / known.length : null;
}
