import fc from 'fast-check';
import { createRandom } from '../../src/random.js';

export const size = (most) => fc.integer({ min: 1, max: most });
export const whole = (most) => fc.integer({ min: -most, max: most });

/** Sevenths fill the whole mantissa, so their sums and products round. */
export const real = whole(7000).map((k) => k / 7);

export const vectorOf = (entry, length) => fc.array(entry, { minLength: length, maxLength: length });
export const matrixOf = (entry, rows, columns) => vectorOf(vectorOf(entry, columns), rows);

export const tabulate = (rows, columns, entryAt) =>
  Array.from({ length: rows }, (_, i) => Array.from({ length: columns }, (_, j) => entryAt(i, j)));

export function noise(rows, columns, seed) {
  const random = createRandom(seed);
  return tabulate(rows, columns, () => random.float() - 0.5);
}
