import { Matrix as MlMatrix } from 'ml-matrix';
import { describe, expect, test } from 'vitest';
import * as exported from '../../src/decompose.js';
import { toMatrix } from '../../src/index.js';
import { expectRefusal } from '../support/refusal.js';

const decompose = { ...exported, leadingEigen: (matrix) => exported.leadingEigen(matrix, 1) };
const rows = [
  [4, 2],
  [2, 10],
];

describe.each(Object.entries(decompose))('%s', (_, work) => {
  test('takes every form of matrix, and changes none', () => {
    const inputs = () => [toMatrix(rows), new MlMatrix(rows), Float64Array.of(1, 2)];
    const [flat, foreign, vector] = inputs();
    expect(work(flat, vector)).toEqual(work(rows, [1, 2]));
    expect(work(foreign, vector)).toEqual(work(rows, [1, 2]));
    expect([flat, foreign, vector]).toEqual(inputs());
  });

  test('refuses an empty matrix, and names an entry that is not finite', () => {
    expectRefusal(() => work([], []), 'SHAPE_MISMATCH', 'must not be empty');
    for (const bad of [NaN, -Infinity]) {
      expectRefusal(
        () =>
          work(
            [
              [1, 0],
              [bad, 1],
            ],
            [1, 1],
          ),
        'INVALID_DATA',
        `matrix[1][0] must be finite, got ${bad}.`,
      );
    }
  });
});

test.each(Object.keys(decompose))('%s refuses a wide matrix', (name) => {
  expectRefusal(() => decompose[name]([[1, 2]], [1]), 'SHAPE_MISMATCH', 'got 1 × 2.');
});

test('solvePositiveDefinite checks its vector and its result', () => {
  const solve = decompose.solvePositiveDefinite;
  expectRefusal(() => solve(rows, [1]), 'SHAPE_MISMATCH', 'vector has 1 value');
  expectRefusal(() => solve(rows, [1, NaN]), 'INVALID_DATA', 'vector[1] must be finite');
  expectRefusal(() => solve([[1e-300]], [1e300]), 'LIMIT_EXCEEDED', 'too large');
});

test.each(['cholesky', 'solvePositiveDefinite', 'symmetricEigen'])(
  '%s forgives asymmetry only from rounding',
  (name) => {
    expect(() =>
      decompose[name](
        [
          [1, 0.3],
          [0.1 + 0.2, 1],
        ],
        [1, 1],
      ),
    ).not.toThrow();
    expectRefusal(
      () =>
        decompose[name](
          [
            [1, 0.3],
            [0.31, 1],
          ],
          [1, 1],
        ),
      'INVALID_DATA',
      'matrix[0][1] is 0.3 and matrix[1][0] is 0.31',
    );
  },
);
