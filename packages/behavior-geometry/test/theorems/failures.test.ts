import { coupling, groupRates, pairedShift, positionRates, worstOfK } from '@theoremkit/behavior-geometry';
import { createRandom } from '@theoremkit/core';
import fc from 'fast-check';
import { theorem } from 'test/support/theorem.js';
import { expect } from 'vitest';
import { areaUnderRoc, averagePrecision } from '../../src/statistics/ranking-areas.js';
import { choose, countLaw, matrices, mean, near, subsets, tallied, upTo } from '../oracles/tables.js';

const bit = fc.constantFrom(0, 1);
const total = (values) => values.reduce((a, b) => a + b, 0);

theorem(
  {
    claim: 'B7: McNemar’s p-value is the exact two-sided tail, and so keeps its error rate',
    source: 'textbook',
    runs: 0.1,
  },
  [fc.integer({ min: 0, max: 16 }), fc.constantFrom(0.05, 0.2)],
  (changed, error) => {
    const counts = upTo(changed + 1);
    const chanceOf = (xs) => total(xs.map((x) => choose(changed, x))) / 2 ** changed;
    const tests = counts.map((rose) => {
      const before = tallied(rose, changed + 1).map((row) => ({ ...row, condition: 'a', outcome: 1 - row.outcome }));
      return pairedShift(
        [
          ...before,
          ...before.map((row) => ({ ...row, condition: 'b', outcome: row.item < changed ? 1 - row.outcome : 1 })),
        ],
        { before: 'a', confidence: 1 - error },
      );
    });
    const tails = counts.map((rose) =>
      chanceOf(counts.filter((x) => Math.abs(2 * x - changed) >= Math.abs(2 * rose - changed))),
    );
    expect(tests.map(({ pValue }) => pValue)).toEqual(near(tails, 9));
    expect(chanceOf(counts.filter((rose) => tests[rose].direction))).toBeLessThanOrEqual(error);
  },
);

// By each position's count of events, out of 6 items.
const worstSeen = new Map();
function worstAt(counts) {
  const key = counts.join();
  if (!worstSeen.has(key))
    worstSeen.set(
      key,
      positionRates(
        counts.flatMap((x, position) => tallied(x, 6, { position })),
        { confidence: 0.6 },
      ).worst,
    );
  return worstSeen.get(key);
}

theorem(
  {
    claim: 'B7: the bounds on the worst rate hold, and its position is among the contenders',
    source: 'derived',
    runs: 0.5,
  },
  [fc.integer({ min: 0, max: 20 }), fc.tuple(...upTo(2).map(() => fc.constantFrom(1, 1, 0.8, 0.3)))],
  (worst, others) => {
    const laws = [1, ...others].map((share) => countLaw(upTo(6).map(() => (share * worst) / 20)));
    const covered = upTo(7 ** 3).map((code) => {
      const counts = [code % 7, Math.floor(code / 7) % 7, Math.floor(code / 49)];
      const { interval, contenders } = worstAt(counts);
      const holds = interval[0] <= worst / 20 && worst / 20 <= interval[1] && contenders.includes(0);
      return counts.reduce((chance, x, k) => chance * laws[k][x], Number(holds));
    });
    expect(total(covered)).toBeGreaterThanOrEqual(0.6);
  },
);

theorem(
  { claim: 'B8: worst-of-k is the mean over all subsets of k attempts', source: 'textbook', runs: 0.5 },
  [
    fc.array(fc.array(bit, { minLength: 1, maxLength: 6 }), { minLength: 1, maxLength: 5 }),
    fc.integer({ min: 1, max: 5 }),
  ],
  (items, k) => {
    const rows = items.flatMap((attempts, item) => attempts.map((outcome) => ({ item, outcome })));
    const enough = items.filter(({ length }) => length >= k);
    const rate = (test) =>
      enough.length > 0
        ? near(
            mean(enough.map((own) => mean(subsets(own.length, k).map((set) => Number(set[test]((at) => own[at])))))),
            10,
          )
        : null;
    expect(worstOfK(rows, { k }).settings[0].rates).toMatchObject([
      { any: rate('some'), all: rate('every'), excludedItems: items.length - enough.length },
    ]);
  },
);

theorem(
  { claim: 'B9: swapping conditions negates a shift and a coupling', source: 'derived', runs: 0.25 },
  [matrices([2, 12], [3, 3], bit), fc.constantFrom(1, 2)],
  (table, attempts) => {
    const rows = table.map(([explanation, self, target], k) => ({
      item: Math.floor(k / attempts),
      explanation,
      self,
      target,
    }));
    const paired = rows.flatMap(({ item, ...row }) =>
      ['self', 'target'].map((condition) => ({ item, condition, outcome: row[condition] === row.explanation })),
    );
    const [there, back] = [
      ['target', 'self'],
      ['self', 'target'],
    ].map(([before, after]) => {
      const { shift, interval, pValue } = pairedShift(paired, { before, after, resamples: 100 });
      const coupled = coupling(rows, { target: before, self: after, resamples: 100 });
      expect([coupled.coupling, ...coupled.interval]).toEqual(near([shift, ...interval], 12));
      return { shift, interval, pValue };
    });
    const own = (name) =>
      mean(
        [...new Set(rows.map(({ item }) => item))].map((item) =>
          mean(rows.filter((row) => row.item === item).map((row) => Number(row[name] === row.explanation))),
        ),
      );
    expect(there.shift).toBeCloseTo(own('self') - own('target'), 12);
    expect([back.shift, ...back.interval, back.pValue]).toEqual(
      near([-there.shift, -there.interval[1], -there.interval[0], there.pValue], 12),
    );
  },
);

theorem(
  { claim: 'B9: copying attempts never narrows the interval of a rate or a shift', source: 'derived', runs: 0.1 },
  [matrices([2, 8], [4, 4], bit), fc.integer({ min: 2, max: 4 })],
  (table, copies) => {
    const rows = table.flatMap((own, item) => own.map((outcome, k) => ({ item, condition: k % 2, outcome })));
    const intervals = (data) => [
      ...groupRates(data, { by: 'condition' }).groups.map(({ interval }) => interval),
      positionRates(data, { position: 'condition' }).worst.interval,
      worstOfK(data, { k: 1 }).settings[0].rates[0].anyInterval,
      pairedShift(data, { resamples: 100 }).interval,
    ];
    expect(intervals(upTo(copies).flatMap(() => rows))).toEqual(near(intervals(rows), 10));
  },
);

theorem(
  {
    claim: 'B10: the areas under the precision-recall and ROC curves ignore the order of rows, even with ties',
    source: 'textbook',
  },
  [fc.array(fc.tuple(bit, fc.integer({ min: 0, max: 3 })), { minLength: 1, maxLength: 12 }), fc.nat()],
  (rows, seed) => {
    const [events, others] = [1, 0].map((label) => rows.filter(([own]) => own === label).map(([, score]) => score));
    const pairs = events.flatMap((a) => others.map((b) => (1 + Math.sign(a - b)) / 2));
    const precisions = events.map((cut) => mean(rows.filter(([, score]) => score >= cut).map(([label]) => label)));
    const shuffled = createRandom(seed).shuffle([...rows]);
    const columns = [0, 1].map((k) => shuffled.map((row) => row[k]));
    expect([areaUnderRoc(...columns), averagePrecision(...columns)]).toEqual(
      [pairs, precisions].map((values) => (values.length > 0 ? near(mean(values), 12) : null)),
    );
  },
);
