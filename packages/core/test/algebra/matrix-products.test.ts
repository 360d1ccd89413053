import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gram, multiply, toArrays, toMatrix } from '../../src/index.js';
import { largestDifference, loopProduct, loopTranspose } from '../oracles/loops.js';
import { noise, size } from '../support/matrices.js';
import { expectRefusal } from '../support/refusal.js';

function expectTextbookProducts(rows, depth, columns) {
  const [a, b] = [noise(rows, depth, 1), noise(depth, columns, 2)];
  const [left, right] = [toMatrix(a), toMatrix(b)];
  expect(largestDifference(loopProduct(a, b), toArrays(multiply(left, right)))).toBe(0);
  expect(largestDifference(loopProduct(loopTranspose(b), b), toArrays(gram(right)))).toBe(0);
  expect(largestDifference([...a, ...b], [...toArrays(left), ...toArrays(right)])).toBe(0);
}

test('products equal the textbook loop to the bit, whatever is left over from the tiles', () => {
  fc.assert(fc.property(size(30), size(30), size(30), expectTextbookProducts));
});

test.each([
  [256, 256, 256],
  [257, 259, 258],
  [515, 3, 5],
  [3, 770, 2],
  [2, 5, 519],
  [1, 300, 9],
])('%i × %i by %i columns equals the textbook loop across block boundaries', expectTextbookProducts);

test('NaN reaches only the entries that depend on it, and no later call', () => {
  const [a, b] = [noise(13, 13, 1), noise(13, 13, 2)];
  a[12][0] = NaN;
  b[5][12] = Infinity;
  expect(toArrays(multiply(a, b))).toEqual(loopProduct(a, b));
  expectTextbookProducts(14, 11, 15);
});

test('a result is not changed by a later call', () => {
  const first = multiply(noise(20, 20, 1), noise(20, 20, 2));
  const before = structuredClone(first);
  multiply(noise(20, 20, 3), noise(20, 20, 4));
  expect(first).toEqual(before);
});

test('a sum of no terms is 0', () => {
  const noRows = { rows: 0, columns: 2, values: [] };
  expect(toArrays(multiply([[]], noRows))).toEqual([[0, 0]]);
  expect(gram(noRows)).toEqual({ rows: 2, columns: 2, values: new Float64Array(4) });
});

test('errors say which side is at fault', () => {
  expectRefusal(() => multiply([[1, 2]], [[1, 2]]), 'SHAPE_MISMATCH', 'Cannot multiply 1 × 2 by 1 × 2');
  expectRefusal(() => multiply([[1]], [[null]]), 'INVALID_DATA', 'right[0][0] must be a number');
});
