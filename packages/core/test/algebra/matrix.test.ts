import { MatrixTransposeView, Matrix as MlMatrix } from 'ml-matrix';
import { expect, test } from 'vitest';
import { toArrays, toMatrix, transpose } from '../../src/index.js';
import { expectRefusal } from '../support/refusal.js';

const rows = [
  [1, 2, 3],
  [4, 5, 6],
];
const flat = { rows: 2, columns: 3, values: Float64Array.of(1, 2, 3, 4, 5, 6) };

test.each([
  ['nested arrays', rows],
  ['typed rows', [Float32Array.of(1, 2, 3), Int8Array.of(4, 5, 6)]],
  ['plain values', { rows: 2, columns: 3, values: [1, 2, 3, 4, 5, 6] }],
  ['an ml-matrix', new MlMatrix(rows)],
  ['an ml-matrix view', new MatrixTransposeView(new MlMatrix(rows).transpose())],
])('toMatrix stores %s row after row', (_, input) => {
  expect(toMatrix(input)).toEqual(flat);
});

test('toMatrix shares the values of a Matrix', () => {
  expect(toMatrix(flat).values).toBe(flat.values);
});

test('toArrays and transpose rearrange the entries', () => {
  expect(toArrays(flat)).toEqual(rows);
  expect(toArrays(transpose(rows))).toEqual([
    [1, 4],
    [2, 5],
    [3, 6],
  ]);
  expect(transpose([[], []])).toEqual({ rows: 0, columns: 2, values: new Float64Array(0) });
});

test.each([
  [[[1, 2], [3]], 'SHAPE_MISMATCH', 'matrix[1] has 1 value, but matrix[0] has 2.'],
  [{ ...flat, rows: 3 }, 'SHAPE_MISMATCH', 'matrix is 3 × 3, so it needs 9 values, but it has 6.'],
  [[[1, null]], 'INVALID_DATA', 'matrix[0][1] must be a number, got null.'],
  [[[1], ['2']], 'INVALID_DATA', 'matrix[1][0] must be a number, got "2".'],
  [[1, 2], 'INVALID_DATA', 'matrix[0] must be an array of numbers, got 1.'],
  [{ rows: 1, columns: 1, get: () => undefined }, 'INVALID_DATA', 'matrix[0][0] must be a number, got undefined.'],
  [{ ...flat, rows: 1.5, columns: 4 }, 'INVALID_DATA', 'with whole sizes'],
  [null, 'INVALID_DATA', 'got null'],
  [{ rows: 2 ** 30, columns: 2 ** 30, get: () => 0 }, 'LIMIT_EXCEEDED', 'does not fit in memory'],
])('toMatrix refuses bad input %#', (input, code, message) => {
  expectRefusal(() => toMatrix(input), code, message);
});
