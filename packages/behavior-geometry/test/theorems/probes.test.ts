import { fitProbes } from '@theoremkit/behavior-geometry';
import { createRandom, toMatrix, transpose } from '@theoremkit/core';
import fc from 'fast-check';
import { theorem } from 'test/support/theorem.js';
import { expect } from 'vitest';
import { samplingBounds } from '../../src/probes/bounds.js';
import { plannerFor } from '../../src/probes/planner.js';
import { KnownModels } from '../../src/probes/population.js';
import { drawPivotal, drawSimple } from '../../src/probes/strata.js';
import { aipw, denseModel, pivotalLaw } from '../oracles/dense.js';
import { choose, countLaw, evenly, long, matrices, mean, near, simulate, subsets, upTo } from '../oracles/tables.js';

const seeds = fc.integer({ min: 0, max: 1e6 });
const levels = fc.constantFrom(0.3, 0.8, 0.95);
const indexOf = (name) => Number(name.slice(1));
const holds = ([low, high], truth) => Number(low <= truth + 1e-12 && truth <= high + 1e-12);
const clamp = (value, [low, high]) => Math.min(high, Math.max(low, value));
const passes = (count, passed) => Float64Array.from(upTo(count), (k) => Number(k < passed));

theorem(
  {
    claim: 'B4: each chosen probe lowers the conditional variance most, and all items give the true score',
    source: 'derived',
    runs: 0.15,
  },
  [matrices([6, 16], [2, 7])],
  ([row, ...matrix]) => {
    const dense = denseModel(matrix);
    fc.pre(dense.isDistinct);
    const fit = (count) => fitProbes(long(matrix), { method: 'chosen', count }).model;
    const whole = fit(row.length);
    const order = whole.probes.map(indexOf);
    for (const k of order.keys()) {
      const [taken, ...others] = order.slice(k).map((item) => dense.varianceGiven([...order.slice(0, k), item]));
      expect(taken).toBeLessThan(Math.min(...others) + 1e-9);
    }
    expect(whole.predict(long([row]))[0].estimate).toBeCloseTo(mean(row), 8);
    const two = fit(2);
    expect(two.predict(long([row]))[0].estimate).toBeCloseTo(
      clamp(dense.estimate(two.probes.map(indexOf), row), [0, 1]),
      8,
    );
  },
);

theorem(
  {
    claim: 'The weights of `sample` give the estimate of a ridge regression fitted to each new model',
    source: 'related work',
    runs: 0.05,
  },
  [seeds, fc.integer({ min: 2, max: 9 })],
  (seed, count) => {
    const [row, ...matrix] = simulate(evenly(7, 1, -1), 10, seed);
    const { model } = fitProbes(long(matrix), { method: 'sample', count, seed });
    const [{ estimate, interval }] = model.predict(long([row]));
    expect(estimate).toBeCloseTo(clamp(aipw(matrix, model.probes.map(indexOf), row), interval), 9);
  },
);

theorem(
  {
    claim:
      'The default estimate moves from the probes’ mean towards the conditional mean, by at most half that mean’s error on the known models',
    source: 'derived',
    runs: 0.05,
  },
  [seeds, fc.constantFrom(-3, 0, 3)],
  (seed, ability) => {
    const [row, ...matrix] = simulate([ability, ...evenly(10, -1, 1)], 12, seed);
    const dense = denseModel(matrix);
    fc.pre(dense.isDistinct);
    const { model } = fitProbes(long(matrix), { count: 4, seed });
    const probes = model.probes.map(indexOf);
    const plain = (own) => mean(probes.map((item) => own[item]));
    const error = Math.sqrt(mean(matrix.map((own) => (plain(own) - mean(own)) ** 2)));
    const gap = dense.estimate(probes, row) - plain(row);
    const [{ estimate, interval }] = model.predict(long([row]));
    const pull = (gap * error ** 2) / (error ** 2 + gap ** 2);
    expect(estimate).toBeCloseTo(clamp(plain(row) + pull, interval), 8);
    expect(Math.abs(estimate - mean(row))).toBeLessThan(
      Math.abs(clamp(plain(row), interval) - mean(row)) + error / 2 + 1e-9,
    );
  },
);

theorem(
  {
    claim: 'B5: held-out models never alter their fold’s probes or weights, with gaps or without',
    source: 'derived',
    runs: 0.1,
  },
  [seeds, fc.boolean(), fc.constantFrom(8, 20)],
  (seed, hasGaps, items) => {
    const matrix = simulate(evenly(14, -1, 1), items, seed);
    if (hasGaps) matrix[5][seed % items] = NaN;
    const plans = (rows) => {
      const { known } = new KnownModels(transpose(toMatrix(rows))).split(upTo(14).slice(3), [0, 1, 2]);
      return ['stratified', 'sample', 'chosen', 'neighbors'].map((method) =>
        plannerFor(known, 4)(method, 4, createRandom(seed)),
      );
    };
    expect(plans(matrix.map((row, i) => (i < 3 ? row.map((score) => 1 - score) : row)))).toEqual(plans(matrix));
  },
);

theorem(
  { claim: 'B5: a model’s held-out estimate does not depend on its relatives', source: 'derived', runs: 0.02 },
  [seeds],
  (seed) => {
    const matrix = simulate(evenly(21, -1, 1), 12, seed);
    const estimate = (rows) =>
      fitProbes(long(rows, { family: (i) => i % 7 }), { method: 'chosen', count: 3 }).validation.heldOut[7].estimate;
    const flipped = (which) => matrix.map((row, i) => (which.includes(i) ? row.map((score) => 1 - score) : row));
    expect(estimate(flipped([0, 14]))).toBe(estimate(matrix));
    expect(estimate(flipped([1, 2, 3]))).not.toBe(estimate(matrix));
  },
);

// One population's coverage has a standard deviation of about 0.025, so the mean of 12 has one of 0.007.
theorem(
  { claim: 'B6: calibrated intervals cover at least 93% of exchangeable models', source: 'derived', runs: 0.005 },
  [fc.constant(12)],
  (populations) => {
    for (const method of ['chosen', 'neighbors']) {
      const covered = upTo(populations).flatMap((seed) => {
        const random = createRandom(seed).stream('abilities');
        const matrix = simulate(upTo(200).map(random.normal), 24, seed);
        const { model } = fitProbes(long(matrix.slice(0, 100)), { method, count: 10, seed });
        return model.predict(long(matrix.slice(100))).map(({ interval }, k) => holds(interval, mean(matrix[100 + k])));
      });
      expect(mean(covered)).toBeGreaterThanOrEqual(0.93);
      expect(mean(covered)).toBeLessThan(0.985);
    }
  },
);

theorem(
  {
    claim: 'B7: the interval of `sample` holds for every model, and no end of it can move in',
    source: 'textbook',
    runs: 0.2,
  },
  [fc.integer({ min: 1, max: 12 }), fc.integer({ min: 0, max: 30 }), levels],
  (count, others, confidence) => {
    const items = count + others;
    const bounds = samplingBounds({ method: 'sample', count, items, binary: true, confidence });
    const chance = (x, all) => (choose(all, x) * choose(items - all, count - x)) / choose(items, count);
    const total = (xs, all) => xs.reduce((sum, x) => sum + chance(x, all), 0);
    const counts = upTo(count + 1);
    const intervals = counts.map((x) => bounds(passes(count, x)));
    for (const all of upTo(items + 1)) {
      expect(
        total(
          counts.filter((x) => holds(intervals[x], all / items)),
          all,
        ),
      ).toBeGreaterThan(confidence - 1e-9);
    }
    for (const x of counts)
      expect(total(counts.slice(x), Math.round(intervals[x][0] * items))).toBeGreaterThan((1 - confidence) / 2 - 1e-9);
  },
);

// 3,000 draws put a frequency within 0.04 of its chance but for once in 50,000 or so. The draws are the same each time.
theorem(
  {
    claim: 'Random probes follow the laws of pivotal and of simple sampling, with one chance for every item',
    source: 'textbook',
    runs: 0.04,
  },
  [fc.integer({ min: 1, max: 4 }), fc.integer({ min: 0, max: 4 })],
  (count, others) => {
    const items = count + others;
    const random = createRandom(1);
    const expectLaw = (law, draw) => {
      const gaps = new Map();
      const add = (sample, share) =>
        gaps.set(sample.toSorted().join(), (gaps.get(sample.toSorted().join()) ?? 0) + share);
      for (const { sample, chance } of law) add(sample, chance);
      for (let k = 0; k < 3000; k++) add(draw(), -1 / 3000);
      expect(Math.max(...[...gaps.values()].map(Math.abs))).toBeLessThan(0.04);
      const chances = upTo(items).map((item) =>
        law.reduce((sum, own) => sum + own.chance * own.sample.includes(item), 0),
      );
      expect(chances).toEqual(near(upTo(items).map(() => count / items)));
    };
    expectLaw(pivotalLaw(upTo(items).map(() => count / items)), () => drawPivotal(upTo(items), count, random));
    expectLaw(
      subsets(items, count).map((sample) => ({ sample, chance: 1 / choose(items, count) })),
      () => drawSimple(items, count, random),
    );
  },
);

theorem(
  {
    claim: 'B7: the default interval holds for any model under pivotal sampling, with passes or graded scores',
    source: 'derived',
    runs: 0.5,
  },
  [
    fc.array(fc.constantFrom(0, 0, 1, 1, 0.1, 0.6), { minLength: 6, maxLength: 11 }),
    fc.integer({ min: 1, max: 6 }),
    levels,
    fc.boolean(),
  ],
  (graded, count, confidence, binary) => {
    const scores = binary ? graded.map(Math.round) : graded;
    const bounds = samplingBounds({ method: 'stratified', count, items: scores.length, binary, confidence });
    const covered = pivotalLaw(scores.map(() => count / scores.length)).map(
      ({ sample, chance }) => chance * holds(bounds(Float64Array.from(sample, (item) => scores[item])), mean(scores)),
    );
    expect(covered.reduce((a, b) => a + b)).toBeGreaterThan(confidence - 1e-9);
  },
);

theorem(
  {
    claim: 'B7: the default interval holds with 25 strata, however unlike their pass rates',
    source: 'derived',
    runs: 0.5,
  },
  [
    fc.integer({ min: 0, max: 20 }),
    fc.array(fc.integer({ min: -20, max: 20 }), { maxLength: 25, size: 'max' }),
    levels,
    fc.boolean(),
  ],
  (usual, departures, confidence, binary) => {
    const rates = upTo(25).map((k) => clamp(usual + (departures[k] ?? 0), [0, 20]) / 20);
    const bounds = samplingBounds({ method: 'stratified', count: 25, items: 500, binary, confidence });
    const covered = countLaw(rates).map((chance, x) => chance * holds(bounds(passes(25, x)), mean(rates)));
    expect(covered.reduce((a, b) => a + b)).toBeGreaterThan(confidence - 1e-9);
  },
);
