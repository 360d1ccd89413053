import { fitProbes, ProbesModel } from '@theoremkit/behavior-geometry';
import { createRandom } from '@theoremkit/core';
import { describe, expect, test } from 'vitest';
import { calibratedHalfWidth, samplingBounds } from '../src/probes/bounds.js';
import stored from './fixtures/probes-v1.json' with { type: 'json' };
import { evenly, long, mean, near, simulate, upTo } from './oracles/tables.js';

const ALL = simulate([...evenly(30, -1.5, 0), ...evenly(20, 2, 3), ...evenly(20, -5, -4)], 100);
const KNOWN = long(ALL.slice(0, 30), { family: (i) => i % 6 });
const fit = fitProbes(KNOWN);
const answers = (model, scoreOf) => model.probes.map((item, k) => ({ model: 'new', item, score: scoreOf(k) }));
const interval = (method, scores, items, binary = true) =>
  samplingBounds({ method, count: scores.length, items, binary, confidence: 0.95 })(Float64Array.from(scores));

test('3 of 10 probes from 100 items give the reference intervals', () => {
  const scores = upTo(10).map((k) => Number(k < 3));
  expect(interval('sample', scores, 100)).toEqual([0.08, 0.63]);
  // Blaker's, where Clopper and Pearson's is 0.0667 to 0.6525.
  expect(interval('stratified', scores, 100_000)).toEqual(near([0.0873, 0.6194], 3));
});

test('graded scores that vary little get a narrower interval than Hoeffding’s', () => {
  const scores = evenly(25, 0.5, 0.9);
  expect(interval('sample', scores, 1000, false)).toEqual(near([0.4284, 0.9716], 3));
  const [low, high] = interval('stratified', scores, 1000, false);
  expect(high - low).toBeLessThan(0.3);
});

test('a half-width is the conformal quantile, and takes 19 models at 95%', () => {
  expect(
    [18, 19, 39].map((count) =>
      calibratedHalfWidth(
        upTo(count).map((k) => -k - 1),
        0.95,
      ),
    ),
  ).toEqual([null, 19, 38]);
  const few = fitProbes(long(ALL.slice(0, 18)), { method: 'chosen' });
  expect(few.model.predict(long([ALL[20]]))[0].interval).toBeNull();
  expect(few.warnings.join()).toMatch(/no intervals.*19 models/);
});

describe('the default', () => {
  test('picks 25 different items, by the seed, and errs less than the plain mean', () => {
    expect(new Set(fit.probes).size).toBe(25);
    expect(fitProbes(KNOWN, { seed: 1 }).probes).not.toEqual(fit.probes);
    expect(fit.validation.error).toBeLessThan(0.95 * fit.validation.sampleMeanError);
    expect(fit).toMatchObject({ method: 'stratified', warnings: [], validation: { folds: 5, byFamily: true } });
  });

  test.each([
    ['stronger', ALL.slice(30, 50)],
    ['weaker', ALL.slice(50)],
  ])('covers far %s models, where `chosen` fails', (_, rows) => {
    const [safe, chosen] = [fit, fitProbes(KNOWN, { method: 'chosen' })].map(({ model }) => model.predict(long(rows)));
    const coverage = (found) =>
      mean(found.map(({ interval: [low, high] }, k) => Number(low <= mean(rows[k]) && mean(rows[k]) <= high)));
    expect(coverage(safe)).toBeGreaterThanOrEqual(0.9);
    expect(Math.abs(mean(safe.map(({ estimate }, k) => estimate - mean(rows[k]))))).toBeLessThan(0.04);
    expect(coverage(chosen)).toBeLessThan(0.5);
    expect(chosen.flatMap(({ warnings }) => warnings).join()).toMatch(/outside the central 95%/);
  });

  test('errs far less than the plain mean where models differ little', () => {
    const { validation } = fitProbes(long(simulate(evenly(30, -0.2, 0.2), 300)));
    expect(validation.error).toBeLessThan(0.65 * validation.sampleMeanError);
  });

  test('gives way to a perfect model, and keeps each estimate in its interval', () => {
    expect(fit.model.predict(answers(fit.model, () => 1))[0].estimate).toBeGreaterThan(0.98);
    for (const { estimate, interval } of fit.model.predict(long(ALL))) {
      expect(estimate).toBeGreaterThanOrEqual(interval[0]);
      expect(estimate).toBeLessThanOrEqual(interval[1]);
    }
  });

  test('with all items, the interval is the true score', () => {
    const { model } = fitProbes(long(ALL.slice(0, 5)), { count: 100 });
    const truth = mean(ALL[40]);
    expect(model.predict(long([ALL[40]]))).toMatchObject([{ estimate: truth, interval: [truth, truth] }]);
  });
});

test('gaps in the known results leave calibrated intervals wide enough, and are counted', () => {
  const random = createRandom(0);
  const matrix = simulate(upTo(300).map(random.normal), 60);
  const rows = long(matrix.slice(0, 100)).filter(() => random.float() < 0.5);
  const { model, filled } = fitProbes(rows, { method: 'chosen', count: 10 });
  const held = model
    .predict(long(matrix.slice(100)))
    .map(({ interval: [low, high] }, k) => Number(low <= mean(matrix[100 + k]) && mean(matrix[100 + k]) <= high));
  expect(mean(held)).toBeGreaterThan(0.9);
  expect(filled).toBe(6000 - rows.length);
});

test('another scale changes only the units, and a score beyond it is refused', () => {
  const scaled = (rows) => rows.map((row) => ({ ...row, score: 1 + 9 * row.score }));
  const { model, validation, warnings } = fitProbes(scaled(KNOWN));
  const [[unit], [tens]] = [fit.model.predict(long([ALL[40]])), model.predict(scaled(long([ALL[40]])))];
  expect([tens.estimate, ...tens.interval]).toEqual(near([unit.estimate, ...unit.interval].map((x) => 1 + 9 * x)));
  expect(validation.error).toBeCloseTo(9 * fit.validation.error);
  expect(warnings).toEqual([expect.stringContaining('from 1 to 10')]);
  const saved = ProbesModel.fromJSON(JSON.stringify(model));
  for (const score of [0, 11])
    expect(() => saved.predict(answers(model, () => score))).toThrow(/outside the range of 1 to 10/);
});

test('`neighbors` averages the five nearest models by their embeddings', () => {
  const rows = upTo(10).flatMap((model) =>
    upTo(4).map((item) => ({ model, item, score: model / 10, vector: [model ** 2, item] })),
  );
  const { model } = fitProbes(rows, { method: 'neighbors', embedding: 'vector', count: 2 });
  const asked = model.probes.map((item) => ({ item, vector: [99, item] }));
  expect(ProbesModel.fromJSON(JSON.stringify(model)).predict(asked)[0].estimate).toBeCloseTo(0.7);
});

test.each(['stratified', 'sample', 'chosen', 'neighbors'])('`%s` copes with models that are all alike', (method) => {
  const { model } = fitProbes(long(upTo(5).map(() => [1, 1, 1, 1])), { method });
  expect(ProbesModel.fromJSON(JSON.stringify(model)).predict(answers(model, () => 1))[0].estimate).toBeCloseTo(1);
});

test('a threshold adds how well the models above it are found', () => {
  const { detection } = fitProbes(long(ALL.slice(0, 40)), { threshold: 0.65, method: 'chosen' }).validation;
  expect(detection).toMatchObject({ prevalence: 0.25, auprc: 1 });
});

test('unknown items, missing probes, too few models and too many probes are errors', () => {
  const rows = answers(fit.model, () => 1);
  expect(() => fit.model.predict([...rows, { model: 'new', item: 'Q7', score: 1 }])).toThrow('1 item is unknown: "Q7"');
  expect(() => fit.model.predict(rows.slice(1))).toThrow(`"new" is missing 1 of the 25 probes: "${fit.probes[0]}"`);
  expect(() => fit.model.predict(rows.map((row) => ({ ...row, score: null })))).toThrow('missing 25 of the 25 probes');
  expect(() => fitProbes(long(ALL.slice(0, 4)))).toThrow(/Too few models.*at least 5/);
  expect(() => fitProbes(KNOWN, { count: 101 })).toThrow('`count` is 101, but the data has only 100 items.');
});

test('version 1 keeps its estimates, from a wide row too', () => {
  const model = ProbesModel.fromJSON(stored);
  const row = { model: 'new', ...Object.fromEntries(model.probes.map((item, k) => [item, Number(k === 0)])) };
  expect(model.predict([row])).toEqual([
    { model: 'new', estimate: near(0.25 + 0.1 / (1 + (0.1 / 0.2) ** 2)), interval: [1 / 12, 0.75], warnings: [] },
  ]);
});

test.each([
  { probes: ['x'] },
  { estimator: { ...stored.estimator, weights: [1] } },
  { estimator: { ...stored.estimator, scale: null } },
  { columns: { embedding: 'vector' } },
  { usual: [1, 0] },
  { method: 'neighbors' },
  { range: [1, 0] },
  { halfWidth: -1 },
])('refuses the damage %j', (damage) => {
  expect(() => ProbesModel.fromJSON({ ...stored, ...damage })).toThrow(/damaged/);
});
