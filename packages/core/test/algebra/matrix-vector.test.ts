import { expect, test } from 'vitest';
import { dot, multiplyVector, toMatrix, transposeMultiplyVector } from '../../src/index.js';
import { loopProduct } from '../oracles/loops.js';
import { noise } from '../support/matrices.js';
import { expectRefusal } from '../support/refusal.js';

test.each([
  [1, 1],
  [7, 73],
  [16, 32],
  [23, 23],
  [9001, 1],
  [700, 13],
  [1, 5000],
  [5, 4099],
])('a %i × %i matrix gives the dot products of its rows, and their weighted sum, to the bit', (height, width) => {
  const rows = noise(height, width, 1);
  const [[x], [y]] = [noise(1, width, 2), noise(1, height, 3)];
  const inputs = [toMatrix(rows), Float64Array.from(x), Float64Array.from(y)];
  const before = structuredClone(inputs);
  expect([...multiplyVector(inputs[0], inputs[1])]).toEqual(rows.map((row) => dot(row, x)));
  expect([...transposeMultiplyVector(inputs[0], inputs[2])]).toEqual(loopProduct([y], rows)[0]);
  expect(inputs).toEqual(before);
});

test('a sum of no terms is 0', () => {
  expect([...multiplyVector([[], []], [])]).toEqual([0, 0]);
  expect([...transposeMultiplyVector({ rows: 0, columns: 2, values: [] }, [])]).toEqual([0, 0]);
});

test('a vector of the wrong length is refused with the shape it must fit', () => {
  expectRefusal(() => multiplyVector([[1, 2]], [1]), 'SHAPE_MISMATCH', 'each of the columns of a 1 × 2 matrix');
  expectRefusal(
    () => transposeMultiplyVector([[1, 2]], [1, 2]),
    'SHAPE_MISMATCH',
    'each of the rows of a 1 × 2 matrix',
  );
});
