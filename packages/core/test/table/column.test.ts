import { expect, test } from 'vitest';
import { asCategorical, asOrdered, compareLabels, labelToNumber } from '../../src/table/column.js';
import { inferColumn } from '../../src/table/infer-column.js';
import { expectRefusal } from '../support/refusal.js';

test('asCategorical codes numbers as they come, and dates as ISO text', () => {
  const numbers = asCategorical(inferColumn('x', [7, null, 0, -0, 7]));
  expect([numbers.categories, [...numbers.codes]]).toEqual([
    [7, 0],
    [0, -1, 1, 1, 0],
  ]);
  expect(asCategorical(inferColumn('x', [new Date(0)])).categories).toEqual(['1970-01-01']);
});

test('asOrdered reads text, and keeps missing values missing', () => {
  expect([...asOrdered(inferColumn('x', ['1.5', '', 2]), 'numeric').values]).toEqual([1.5, NaN, 2]);
  expect([...asOrdered(inferColumn('x', ['1970-01-02', null, new Date(5)]), 'date').values]).toEqual([
    86_400_000,
    NaN,
    5,
  ]);
  expect(asOrdered(inferColumn('x', [null]), 'date').kind).toBe('date');
});

test.each([
  [[1, 'two'], 'numeric', 'Column "x" must hold numbers, but row 2 has "two".'],
  [[new Date(0)], 'numeric', 'must hold numbers, but row 1 has "1970-01-01".'],
  [[null, 2024], 'date', 'must hold dates, but row 2 has 2024.'],
])('asOrdered refuses %j as %s', (cells, kind, message) => {
  expectRefusal(() => asOrdered(inferColumn('x', cells), kind), 'INVALID_DATA', message);
});

test('labelToNumber reads only plain decimals', () => {
  expect([3, ' -1.5e2 ', '.5', '5.', '-Infinity'].map(labelToNumber)).toEqual([3, -150, 0.5, 5, -Infinity]);
  expect([' ', '0x10', '1,000', '1e', '.', true].map(labelToNumber)).toEqual(Array(6).fill(NaN));
});

test('labels sort by type, then by value', () => {
  expect(['b', 10, true, 'B', 9, '10', false].sort(compareLabels)).toEqual([false, true, 9, 10, '10', 'B', 'b']);
});
