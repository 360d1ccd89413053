import fc from 'fast-check';
import { expect, test } from 'vitest';
import { leadingEigen, symmetricEigen } from '../../src/decompose.js';
import { toArrays } from '../../src/index.js';
import { largestDifference, loopProduct, loopTranspose } from '../oracles/loops.js';
import { matrixOf, size, tabulate, whole } from '../support/matrices.js';
import { expectRefusal } from '../support/refusal.js';

const ROUNDING = 1e-12; // relative to the largest entry, for at most 100 rows

function expectDecomposition(square) {
  const matrix = tabulate(square.length, square.length, (i, j) => square[Math.min(i, j)][Math.max(i, j)]);
  const { values, vectors } = symmetricEigen(matrix);
  const v = toArrays(vectors);
  const rebuilt = loopProduct(
    v.map((row) => row.map((entry, j) => entry * values[j])),
    loopTranspose(v),
  );
  const largest = Math.max(...matrix.flat().map(Math.abs));
  expect(largestDifference(matrix, rebuilt)).toBeLessThanOrEqual(ROUNDING * largest);
  const identity = tabulate(values.length, values.length, (i, j) => Number(i === j));
  expect(largestDifference(identity, loopProduct(loopTranspose(v), v))).toBeLessThan(ROUNDING);
}

test.each([
  ['zeros', () => 0],
  ['ones', () => 1],
  ['a chessboard', (i, j) => (i + j) % 2],
  ['blocks', (i, j) => Number(i >> 5 === j >> 5)],
  ['a times table', (i, j) => (i + 1) * (j + 1)],
])('a large matrix of low rank is decomposed: %s', (_, entryAt) => {
  for (const side of [40, 64, 100]) expectDecomposition(tabulate(side, side, entryAt));
});

test.each([1e-310, 1e-200, 1e-160, 1e160, 1e307])('entries of size %d are decomposed', (scale) => {
  expectDecomposition(tabulate(3, 3, (i, j) => scale * (1 + i * j + Number(i === j))));
});

test('entries may differ by hundreds of orders of magnitude', () => {
  const entry = fc.tuple(whole(1), fc.nat(300)).map(([sign, exponent]) => sign * 10 ** -exponent);
  fc.assert(
    fc.property(
      size(7).chain((side) => matrixOf(entry, side, side)),
      expectDecomposition,
    ),
  );
});

test('a value beyond floating point is refused', () => {
  const huge = tabulate(2, 2, () => 1e308);
  expectRefusal(() => symmetricEigen(huge), 'LIMIT_EXCEEDED', 'too large');
});

test('a diagonal matrix keeps its values exactly, zeros included', () => {
  expect([...symmetricEigen(tabulate(4, 4, (i, j) => (i === j ? [0.1, 0, -3, 7][i] : 0))).values]).toEqual([
    7, 0.1, 0, -3,
  ]);
});

test("Wilkinson's matrix, whose values come in pairs that agree to 14 digits, is decomposed", () => {
  expectDecomposition(tabulate(41, 41, (i, j) => (i === j ? Math.abs(20 - i) : Number(j === i + 1))));
});

test('a matrix too large for the shared heap is decomposed', () => {
  expectDecomposition(tabulate(131, 131, (i, j) => Math.sin(i * j + i)));
});

test.each([-1, 1.5, 3, '1', undefined])('leadingEigen refuses a count of %s', (count) => {
  expectRefusal(
    () =>
      leadingEigen(
        tabulate(2, 2, () => 1),
        count,
      ),
    'INVALID_OPTION',
    'from 0 to',
  );
});
