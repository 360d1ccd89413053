import { createRandom, gram, multiply, transpose } from '@theoremkit/core';
import { inverseFactor } from '@theoremkit/core/internal/numeric';
import { expect, test } from 'vitest';

test.each([1, 2, 7, 45])('the inverse factor of size %s is triangular, and whitens the matrix', (size) => {
  const random = createRandom(size);
  const matrix = gram({
    rows: size + 3,
    columns: size,
    values: new Float64Array((size + 3) * size).map(() => random.normal()),
  });
  const inverse = inverseFactor(matrix);
  const { values } = multiply(multiply(inverse, matrix), transpose(inverse));
  expect(Math.max(...values.map((value, k) => Math.abs(value - Number(k % (size + 1) === 0))))).toBeLessThan(1e-11);
  expect(inverse.values.some((value, k) => k % size > k / size && value !== 0)).toBe(false);
});

test('a singular matrix is refused', () => {
  expect(() => inverseFactor({ rows: 2, columns: 2, values: Float64Array.of(1, 1, 1, 1) })).toThrow(
    'not positive definite',
  );
});
