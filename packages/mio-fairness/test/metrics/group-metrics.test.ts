import { expect, test } from 'vitest';
import { groupMetrics } from '../../src/index.js';

const OPTIONS = { protected: 'g', outcome: 'p' };
const selected = (counts) =>
  Object.entries(counts).flatMap(([g, [yes, all]]) => Array.from({ length: all }, (_, i) => ({ g, p: i < yes })));

test('every kind of missing value is one group, and the sizes add up', () => {
  const { groups } = groupMetrics({ g: ['f', 'm', null, NaN, ''], p: [1, 0, 1, 1, 0] }, OPTIONS);
  expect(groups.map(({ text, rows }) => [text, rows])).toEqual([
    ['g = f', 1],
    ['g = m', 1],
    ['g is missing', 3],
  ]);
});

test('each rate comes from the right corner of the confusion matrix', () => {
  const data = { g: ['a', 'a', 'a', 'a'], y: [0, 0, 1, 1], p: [0, 1, 0, 1], w: [1, 2, 4, 8] };
  const { overall } = groupMetrics(data, { ...OPTIONS, truth: 'y', weights: 'w' });
  expect(Object.values(overall).map(({ value }) => value)).toEqual([10 / 15, 8 / 12, 2 / 3, 4 / 12, 8 / 10]);
});

test('a rate with no rows is null with a reason, and so is its gap', () => {
  const { groups, gaps } = groupMetrics(
    { g: ['a', 'a', 'b', 'b'], y: [1, 0, 0, 0], p: [0, 0, 0, 0] },
    { ...OPTIONS, truth: 'y' },
  );
  expect(groups[1].truePositiveRate).toMatchObject({ value: null, reason: 'It has no row whose truth is a yes.' });
  expect(gaps[0].truePositiveRate).toMatchObject({
    value: null,
    reason: 'The group g = b has no row whose truth is a yes.',
  });
});

test('with nobody selected the difference is 0 and the ratio null, and the result survives JSON', () => {
  const result = groupMetrics(selected({ a: [0, 3], b: [0, 2] }), OPTIONS);
  expect(result.gaps[0].selectionRate).toMatchObject({ value: 0, ratio: null });
  expect(result.groups.map(({ impactRatio }) => impactRatio.value)).toEqual([null, null]);
  expect(JSON.parse(JSON.stringify(result))).toEqual(result);
});

test('small cells are marked, and empty ones are not listed', () => {
  const { groups } = groupMetrics(
    { sex: ['f', 'f', 'm'], race: ['x', 'y', 'x'], p: [1, 0, 1] },
    { ...OPTIONS, protected: ['sex', 'race'] },
  );
  const crossed = groups.filter(({ columns }) => columns.length === 2);
  expect(crossed).toMatchObject(
    ['f and race = x', 'f and race = y', 'm and race = x'].map((text) => ({
      text: `sex = ${text}`,
      size: 1,
      small: true,
    })),
  );
});

test('the same gap is doubtful in 8 rows and sure in 8,000', () => {
  const [few, many] = [1, 1000].map(
    (k) => groupMetrics(selected({ a: [2 * k, 4 * k], b: [k, 4 * k] }), OPTIONS).gaps[0].selectionRate,
  );
  expect([few.value, many.value, few.interval[0]]).toEqual([0.25, 0.25, 0]);
  expect(many.interval[0]).toBeGreaterThan(0.2);
});

test('3 of 5 against 3 of 4 is an impact ratio of exactly 0.8', () => {
  const { groups, gaps } = groupMetrics(selected({ a: [3, 4], b: [3, 5] }), OPTIONS);
  expect([groups[0].impactRatio.value, groups[1].impactRatio.value, gaps[0].selectionRate.ratio]).toEqual([
    1, 0.8, 0.8,
  ]);
});

test('a tiny group is not the reference while there is a larger one, and `minSize` raises that bar', () => {
  const ratios = (minSize) =>
    groupMetrics(selected({ a: [20, 40], b: [15, 60], c: [1, 1] }), { ...OPTIONS, minSize }).groups.map(
      ({ impactRatio }) => impactRatio.value,
    );
  expect([ratios(0), ratios(50)]).toEqual([
    [1, 0.5, 2],
    [2, 1, 4],
  ]);
});

test('unknowns are counted, but are never the reference', () => {
  const { groups, gaps } = groupMetrics(selected({ a: [30, 40], b: [30, 50], '': [40, 40] }), OPTIONS);
  expect(groups.map(({ impactRatio }) => impactRatio.value)).toEqual([1, 0.8, 4 / 3]);
  expect(gaps[0].reference).toBe('g = a');
});

test('where a yes is adverse, a ratio below 1 is still worse off', () => {
  const { groups } = groupMetrics(selected({ a: [10, 50], b: [30, 50] }), { ...OPTIONS, adverse: true });
  expect(groups.map(({ impactRatio }) => impactRatio.value)).toEqual([1, 0.5]);
});

test('a chosen reference holds in its column, and in the intersections with it', () => {
  const rows = selected({ a: [40, 80], b: [20, 80] }).map((row, i) => ({ ...row, age: 20 + 2 * (i % 20) }));
  const references = (reference) =>
    groupMetrics(rows, { ...OPTIONS, protected: ['g', 'age'], cuts: { age: [40] }, reference }).gaps.map(
      (gap) => gap.reference,
    );
  expect(references('B')).toEqual(['g = b', 'age < 40', 'g = b and age < 40']);
  expect(references({ age: 45 })).toEqual(['g = a', 'age ≥ 40', 'g = a and age ≥ 40']);
  expect(() => references('c')).toThrow('"c" is in no protected column');
  expect(() => references({ g: 'c' })).toThrow('"c" is no group of "g", which has "a", "b"');
});

test('the tables are each column and the intersections of the first three, or those asked for', () => {
  const data = { a: [1, 2], b: [1, 2], c: [1, 2], d: [1, 2], p: [0, 1] };
  const tables = (intersections) =>
    groupMetrics(data, { ...OPTIONS, protected: ['a', 'b', 'c', 'd'], intersections })
      .gaps.map(({ columns }) => columns.join(''))
      .join(' ');
  expect([tables(undefined), tables([['d', 'a'], ['b']])]).toEqual(['a b c d ab ac bc abc', 'a b c d da']);
});
