import { fitMap } from '@theoremkit/behavior-geometry';
import { expect, test } from 'vitest';
import { long } from './oracles/tables.js';

const read = (data, options) => {
  const { model, ...fit } = fitMap(data, options);
  return { ...fit, ...model.toJSON() };
};
const WIDE = [
  { model: 'a', q0: 1, q1: 0 },
  { model: 'b', q0: 1, q1: 1 },
];
const RESULTS = [
  [1, 1],
  [0, 1],
];
const relabel = (labels) => WIDE.map(({ model, q0, q1 }) => ({ model, q0: labels[q0], q1: labels[q1] }));

test.each([
  [
    'long',
    long([
      [1, 0],
      [1, 1],
    ]),
  ],
  [
    'long, under other usual names',
    long([
      [1, 0],
      [1, 1],
    ]).map((row) => ({ Model: row.model, task_id: row.item, passed: row.score > 0 })),
  ],
  ['wide', WIDE],
  ['wide, with yes and no', relabel(['no', 'yes'])],
  ['wide, with labels', relabel(['safe', 'unsafe']).map((row) => ({ ...row, maker: 'x' })), { positive: 'unsafe' }],
  ['wide, with names under another heading', WIDE.map(({ model, ...rest }) => ({ c1: model, ...rest }))],
  [
    'wide, with other columns',
    WIDE.map((row) => ({ ...row, family: 1, fold: 3, Average: 0.5, licence: 'mit', year: 2024 })),
    { ignore: ['year'] },
  ],
])('reads a table that is %s', (_, data, options) => {
  expect(read(data, options)).toMatchObject({ items: ['q0', 'q1'], results: RESULTS });
});

test('attempts are averaged first, and gaps get their item’s mean', () => {
  const rows = [
    ...long([
      [1, 0],
      [0, 1],
      [null, 1],
      [null, null],
    ]),
    { model: 'm0', item: 'q0', score: 0 },
    { model: null, item: 'q0', score: 1 },
  ];
  expect(read(rows)).toMatchObject({
    results: [
      [0.5, 0, 0.25],
      [0, 1, 1],
    ],
    filled: 1,
    excludedRows: 4,
    warnings: [expect.stringContaining('without results: "m3"'), expect.stringMatching(/Filled 1 gap.*"m2"/)],
  });
  expect(read([...WIDE, { model: 'a', q0: 0, q1: null }]).results).toEqual([
    [0.5, 1],
    [0, 1],
  ]);
});

test.each([
  [WIDE.slice(1), /Too few models.*at least 2/],
  [WIDE.map((row) => ({ ...row, year: 2024 })), /"year" reaches 2024.*`ignore`/],
  [[WIDE[0], { ...WIDE[1], q1: 'timeout' }], /"q1" must hold numbers, but row 2 has "timeout"/],
  [long(RESULTS).map(({ item, ...row }, k) => ({ ...row, number: k % 2 })), /column of items with `item`/],
  [long(RESULTS).map(({ score, ...row }) => ({ ...row, grade: score })), /with `score` or `outcome`/],
  [long(RESULTS).map((row, k) => ({ ...row, item: k })), /No two models/],
  [long(RESULTS).map((row, k) => ({ ...row, family: k })), /"m0" has 0 and 1/],
  [long([[1], [Infinity]]), /finite/],
])('refuses table %$', (data, message) => {
  expect(() => fitMap(data)).toThrow(message);
});

test('one new wide row keeps its name and its items, though it shows only some labels', () => {
  const { model } = fitMap(relabel(['safe', 'unsafe']), { positive: 'unsafe' });
  const nearest = (row) => model.nearest([row], { count: 1, sameScale: 'name' in row ? undefined : true })[0];
  expect(nearest({ name: 'x', q0: 'unsafe', q1: 'safe' })).toEqual({
    model: 'x',
    items: 2,
    neighbors: [{ model: 'a', distance: 0 }],
  });
  expect(nearest({ q0: 'safe', q1: 'refused' })).toMatchObject({ model: 'new model', items: 2 });
});
