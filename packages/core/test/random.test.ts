import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createRandom } from '../src/index.js';
import { normalCdf } from '../src/statistics/normal.js';
import { expectRefusal } from './support/refusal.js';

const draws = (random, length = 3) => Array.from({ length }, () => random.float());

test('a seed gives the numbers it always has', () => {
  const random = createRandom(2026);
  expect([
    random.float(),
    random.integer(1000),
    random.shuffle([...'abcdef']).join(''),
    random.stream('fold').float(),
  ]).toMatchInlineSnapshot(`
    [
      0.1539202711896973,
      575,
      "febdca",
      0.01057807688127943,
    ]
  `);
});

test('a stream depends on its seed and key alone, and drawing from it leaves its parent alone', () => {
  const used = createRandom(1);
  const first = draws(used);
  expect(draws(used.stream('a'))).toEqual(draws(createRandom(1).stream('a')));
  expect([...first, ...draws(used)]).toEqual(draws(createRandom(1), 6));
});

test('keys that look alike give different streams', () => {
  const root = createRandom(1);
  const generators = [
    root,
    createRandom(2).stream(1),
    ...[1, '1', '', 'ab', 'ba'].map(root.stream),
    root.stream('a').stream('b'),
    root.stream('b').stream('a'),
  ];
  expect(new Set(generators.map((random) => random.float())).size).toBe(generators.length);
});

test('floats and integers stay in range, and shuffle keeps the items, for any seed', () => {
  fc.assert(
    fc.property(
      fc.maxSafeInteger(),
      fc.oneof(fc.nat(3), fc.nat(2 ** 53 - 2)),
      fc.int32Array(),
      (seed, largest, items) => {
        const random = createRandom(seed);
        expect(Math.floor(random.float())).toBe(0);
        expect(random.integer(largest + 1)).toSatisfy(
          (drawn) => Number.isInteger(drawn) && drawn >= 0 && drawn <= largest,
        );
        const copy = items.slice();
        expect(random.shuffle(copy)).toBe(copy);
        expect(copy.sort()).toEqual(items.toSorted());
      },
    ),
  );
});

test('a bad seed, count or key is refused', () => {
  expectRefusal(() => createRandom(0.5), 'INVALID_OPTION', '`seed` must be a whole number, got 0.5.');
  expectRefusal(() => createRandom(1).integer(0), 'INVALID_OPTION', '`count` must be a whole number from 1');
  expectRefusal(() => createRandom(1).stream({ fold: 1 }), 'INVALID_OPTION', '`key` must be text or a number');
});

// With 24 cells, Pearson's statistic exceeds 71 with probability below 1e-6, so a perfect generator would fail one of
// these 27 checks with probability below 1e-4.
describe.each([0, 1, -7])('from seed %i, 24 outcomes are equally likely for', (seed) => {
  const DRAWS = 4800;
  const ORDERS = new Map();
  const cellOf = (order) => ORDERS.get(order) ?? ORDERS.set(order, ORDERS.size).get(order);
  const pair = (a, b) => 6 * Math.floor(4 * a.float()) + Math.floor(6 * b.float());

  test.each([
    ['floats', (random) => Math.floor(24 * random.float())],
    ['normal draws', (random) => Math.floor(24 * normalCdf(random.normal()))],
    ['integers', (random) => random.integer(24)],
    ['integers beyond 32 bits', (random) => Math.floor(random.integer(24 * 2 ** 48) / 2 ** 48)],
    ['shuffles of four items', (random) => cellOf(random.shuffle([...'abcd']).join(''))],
    ['successive floats', (random) => pair(random, random)],
    [
      'the first floats of neighbouring seeds',
      (_, i) => pair(createRandom(seed * 1e5 + 2 * i), createRandom(seed * 1e5 + 2 * i + 1)),
    ],
    ['the first floats of neighbouring streams', (random, i) => pair(random.stream(2 * i), random.stream(2 * i + 1))],
    [
      'the first floats of a stream and its own stream',
      (random, i) => pair(random.stream(i), random.stream(i).stream(0)),
    ],
  ])('%s', (_, outcome) => {
    const random = createRandom(seed);
    const counts = Array(24).fill(0);
    for (let i = 0; i < DRAWS; i++) counts[outcome(random, i)]++;
    const mean = DRAWS / 24;
    expect(counts.reduce((sum, count) => sum + (count - mean) ** 2 / mean, 0)).toBeLessThan(71);
  });
});
