import {
  coupling,
  groupRates,
  pairedShift,
  positionRates,
  transferTable,
  worstOfK,
} from '@theoremkit/behavior-geometry';
import { expect, test } from 'vitest';
import { areaUnderRoc, averagePrecision } from '../src/statistics/ranking-areas.js';
import { near, tallied, upTo } from './oracles/tables.js';

const SHIFTED = upTo(40).flatMap((item) => [
  { item, condition: 'plain', outcome: Number(item === 0), utility: 0.8 },
  { item, condition: 'rewritten', outcome: Number(item > 0 && item < 10), utility: item % 2 ? 0.8 : 0.6 },
]);

test('1 fall and 9 rises in 40 items give the reference shift, and unpaired items are counted', () => {
  expect(pairedShift([...SHIFTED, { item: 'odd', condition: 'plain', outcome: 1 }])).toMatchObject({
    shift: near(0.2),
    interval: near([0.046823, 0.33413]),
    pValue: near(0.021484),
    direction: 'up',
    unpairedItems: 1,
    excludedRows: 1,
  });
  expect(pairedShift(SHIFTED, { after: 'plain' }).direction).toBe('down');
  expect(() => pairedShift(SHIFTED, { before: 'Plain' })).toThrow(/no condition "Plain".*"plain", "rewritten"/);
});

test('utility gives retention and asymmetry, with bootstrap intervals', () => {
  // The standard errors are 0.0198 and 0.0742.
  expect(pairedShift(SHIFTED, { utility: 'utility' }).utility).toMatchObject({
    retention: near(0.875),
    retentionInterval: near([0.836, 0.914], 1.7),
    asymmetry: near(0.1),
    asymmetryInterval: near([-0.045, 0.245], 1.3),
  });
});

test('a few items that moved alike are no proof of a shift', () => {
  const rows = upTo(3).flatMap((item) => [0, 1].map((condition) => ({ item, condition, outcome: condition / 2 })));
  const { interval, ...rest } = pairedShift(rows);
  expect(rest).toMatchObject({ method: 'bootstrap', pValue: near(0.25, 1), direction: null });
  expect(interval[0]).toBeLessThan(0);
});

test('models are paired with themselves, unless they are the conditions', () => {
  const rows = SHIFTED.map((row) => ({ ...row, model: 'a' }));
  expect(pairedShift([...rows, ...tallied(40, 40, { model: 'b', condition: 'plain' })]).shift).toBeCloseTo(0.2);
  expect(
    pairedShift(
      rows.map((row) => ({ ...row, model: row.condition })),
      { condition: 'model' },
    ).shift,
  ).toBeCloseTo(0.2);
});

test('2, 5 and 9 of 20 give the reference bounds, with positions in numeric order', () => {
  const { positions, worst } = positionRates(
    [
      [5, '10'],
      [9, '100'],
      [2, '9'],
    ].flatMap(([x, position]) => tallied(x, 20, { position })),
  );
  expect(positions.map(({ events }) => events)).toEqual([2, 5, 9]);
  expect(worst).toEqual({
    at: '100',
    rate: 0.45,
    interval: near([0.194681, 0.726209]),
    contenders: ['100', '10', '9'],
  });
});

test('five labels give the reference areas', () => {
  const [outcome, predictor] = [
    [1, 0, 1, 1, 0],
    [0.9, 0.8, 0.8, 0.4, 0.1],
  ];
  expect([averagePrecision(outcome, predictor), areaUnderRoc(outcome, predictor)]).toEqual(near([29 / 36, 0.75]));
  expect(positionRates({ outcome, predictor, position: upTo(5) }, { predictor: 'predictor' }).auroc).toBe(0.75);
});

const grouped = (...counts) =>
  groupRates(
    counts.flatMap(([x, n, category], k) => tallied(x, n, { category: category === undefined ? k : category })),
  );

test('five groups give the reference prior', () => {
  const { prior, groups } = grouped([0, 5], [2, 10], [9, 30], [20, 40], [1, 20]);
  expect([prior.a, prior.b]).toEqual(near([1.5725, 5.0341], 3));
  expect(groups.at(-1)).toMatchObject({ group: 0, rate: 0, shrunken: near(1.5725 / 11.6066, 4) });
});

test('groups without excess spread pool fully, and the missing group is one of them', () => {
  expect(grouped([3, 10], [2, 10, null])).toMatchObject({
    prior: null,
    groups: [{ shrunken: 0.25 }, { group: null, shrunken: 0.25 }],
  });
  expect(grouped([0, 10], [0, 10]).prior).toBeNull();
  expect(grouped([30, 30], [0, 30])).toMatchObject({
    worst: { contenders: [0] },
    groups: [{ shrunken: near(1, 2) }, { shrunken: near(0, 2) }],
  });
});

test('transfer leaves out a model’s own items, and empty cells are null', () => {
  const counts = { 'a1 a1': 10, 'a1 a2': 6, 'b1 a2': 2, 'a1 b2': 3, 'b1 b2': 5, 'b1 b1': 10 };
  const rows = Object.entries(counts).flatMap(([pair, x]) => {
    const [source, model] = pair.split(' ');
    return tallied(x, 10, { source, model, family: model[0] });
  });
  const { cells, familyGap } = transferTable(rows);
  expect(cells.map((row) => row.map((cell) => cell?.rate ?? cell))).toEqual([
    [1, 0.6, 0.3, null],
    [null, 0.2, 0.5, 1],
  ]);
  expect(familyGap).toMatchObject({
    within: near(0.55),
    across: near(0.25),
    interval: near([0.3 - 1.27062, 1], 4),
    families: 2,
  });
});

test('two families that agree by chance do not make a gap certain', () => {
  const rows = upTo(4).flatMap((source) =>
    upTo(4).flatMap((model) =>
      tallied(Number(source % 2 === model % 2), 5, { source, model, family: `f${model % 2}` }),
    ),
  );
  const { difference, interval } = transferTable(rows).familyGap;
  expect(difference).toBeCloseTo(0.2);
  expect(interval[0]).toBeLessThan(0);
});

test('the worst setting is told from the share that fails in any, and models are not pooled', () => {
  const rows = upTo(10).flatMap((item) =>
    ['x', 'y'].map((model, k) => ({ item, model, outcome: item % 2 === k && item < 9 })),
  );
  expect(worstOfK(rows)).toMatchObject({ worst: { at: 'x', rate: 0.5 }, anySetting: { rate: 0.9 } });
  expect(worstOfK(rows, { k: 2 })).toMatchObject({
    settings: [0, 1].map(() => ({ rates: [{ any: null, excludedItems: 10 }] })),
  });
  expect(() => worstOfK([{ item: 1, outcome: 0.5 }], { k: 2 })).toThrow(/yes or a no/);
  expect(() => worstOfK([{ outcome: 'ok' }, { outcome: 'bad' }])).toThrow(/Give `positive`.*"bad", "ok"/);
});

test('coupling matches labels across columns, whatever their case or type', () => {
  const data = {
    explanation: ['Yes', '1.0', 'no', 'no'],
    self: ['yes', 1, 'no', null],
    target: ['no', 1, 'yes', 'no'],
  };
  expect(coupling(data)).toMatchObject({
    coupling: near(2 / 3),
    selfAccuracy: 1,
    agreement: near(1 / 3),
    direction: null,
    excludedRows: 1,
  });
});

test('coupling takes yes for 1, and refuses other spellings unless told that they are meant', () => {
  const rows = (spelt) =>
    upTo(40).map((item) => ({
      item,
      explanation: spelt[0][item % 2],
      self: spelt[0][(item >> 1) % 2],
      target: spelt[1][(item >> 2) % 2],
    }));
  for (const target of [
    [0, 1],
    [false, true],
  ]) {
    expect(coupling(rows([['no', 'yes'], target]))).toMatchObject({ coupling: 0, targetAccuracy: 0.5 });
  }
  for (const target of [
    [0, 1],
    ['comply', 'refused'],
  ]) {
    const data = rows([['comply', 'refuse'], target]);
    expect(() => coupling(data)).toThrow(/`target` has .* never match.*`sameLabels`/);
    expect(coupling(data, { sameLabels: true }).selfAccuracy).toBe(0.5);
  }
  expect(
    coupling(
      rows([
        ['comply', 'refuse'],
        ['refuse', 'refuse'],
      ]),
    ).targetAccuracy,
  ).toBe(0.5);
});

test.each([
  ['before', 'after'],
  ['baseline', 'a fix'],
  ['x', 'new'],
  [9, 10],
  [false, true],
])('a shift goes from %s to %s, whatever the order of the rows', (from, to) => {
  const rows = SHIFTED.map((row) => ({ ...row, condition: row.condition === 'plain' ? from : to }));
  for (const data of [rows, rows.toReversed()]) expect(pairedShift(data).shift).toBeCloseTo(0.2);
});

test('names that give no order need `before`', () => {
  const rows = SHIFTED.map((row) => ({ ...row, condition: row.condition[0] }));
  expect(() => pairedShift(rows)).toThrow(/which condition comes first: give `before`/);
});

test('a utility with any value outside 0 to 1 has no asymmetry, though its means are inside', () => {
  const rows = SHIFTED.map((row) => ({ ...row, utility: row.item < 4 ? 5 : 0 }));
  expect(pairedShift(rows, { utility: 'utility' }).utility).toMatchObject({
    retention: 1,
    asymmetry: null,
    asymmetryInterval: null,
    asymmetryReason: expect.stringContaining('from 0 to 1'),
  });
});

test('a short item does not take the others’ k away, and longer ones are pointed out', () => {
  const rows = (...sizes) => sizes.flatMap((size, item) => upTo(size).map((k) => ({ item, outcome: k === 0 })));
  expect(worstOfK(rows(4, 4, 4, 4, 1)).settings[0].rates).toMatchObject([{ k: 1 }, { k: 4, any: 1, excludedItems: 1 }]);
  expect(worstOfK(rows(4, 1, 1)).warnings).toEqual([expect.stringContaining('1 item has more than 1 attempt')]);
});
