import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cholesky, inverse, solvePositiveDefinite } from '../../src/decompose.js';
import { multiplyVector } from '../../src/index.js';
import { largestDifference, loopProduct, loopTranspose } from '../oracles/loops.js';
import { noise, size, tabulate } from '../support/matrices.js';
import { expectRefusal } from '../support/refusal.js';

const hilbert = (n) => tabulate(n, n, (i, j) => 1 / (i + j + 1));
const ones = (length) => Array(length).fill(1);
const rowSums = (rows) => rows.map((row) => row.reduce((a, b) => a + b));
const SOLVERS = [
  ['inverse', (matrix, vector) => multiplyVector(inverse(matrix), vector), 'SINGULAR_MATRIX'],
  ['solvePositiveDefinite', solvePositiveDefinite, 'NOT_POSITIVE_DEFINITE'],
];

test.each(SOLVERS)('%s solves an ill-conditioned system, and refuses a hopeless one', (_, work, code) => {
  expect(largestDifference([...work(hilbert(9), rowSums(hilbert(9)))], ones(9))).toBeLessThan(1e-3);
  expectRefusal(() => work(hilbert(13), ones(13)), code, 'rounding');
});

test.each(SOLVERS)('%s refuses a matrix that only rounding keeps from being singular', (_, work, code) => {
  fc.assert(
    fc.property(size(25), fc.nat(), (rank, seed) => {
      const wide = noise(rank, rank + 1, seed);
      expectRefusal(() => work(loopProduct(loopTranspose(wide), wide), ones(rank + 1)), code, 'rounding');
    }),
  );
});

test.each(SOLVERS)('%s does not mistake units for singularity', (_, work) => {
  const [x, y] = work(
    [
      [2e-200, 0],
      [0, 4e200],
    ],
    [2e-200, 8e200],
  );
  expect([x, y]).toEqual([expect.closeTo(1, 12), expect.closeTo(2, 12)]);
});

test('near singularity is found even when every pivot is 1', () => {
  const triangle = tabulate(60, 60, (i, j) => Math.sign(i - j + 0.5) * Number(i <= j));
  expectRefusal(() => inverse(triangle), 'SINGULAR_MATRIX', 'singular');
});

test('cholesky refuses the singular matrices that ml-matrix factors, and names a bad diagonal entry', () => {
  expectRefusal(
    () =>
      cholesky([
        [2, 2],
        [2, 2],
      ]),
    'NOT_POSITIVE_DEFINITE',
    'within rounding of 0',
  );
  expectRefusal(
    () =>
      cholesky([
        [1, 0],
        [0, -2],
      ]),
    'NOT_POSITIVE_DEFINITE',
    'matrix[1][1] is -2',
  );
});
