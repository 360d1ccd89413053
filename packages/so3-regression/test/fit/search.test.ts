import { createRandom } from '@theoremkit/core';
import { fitRotations, RotationModel } from '@theoremkit/so3-regression';
import { expect, test } from 'vitest';
import stored from '../fixtures/rotation-model-v1.json';
import {
  about,
  axisOf,
  draw,
  farthest,
  handedness,
  inner,
  maierSaupe,
  many,
  rotationsOf,
  rowOf,
  simulate,
  times,
  total,
} from '../oracles/rotations.js';

// A lower `maxSize` keeps these quick.
const fit = (problem, options) =>
  fitRotations(simulate(problem), { target: 'e', rotations: rotationsOf(problem.bodies), maxSize: 300, ...options });
const CLEAR = { invariant: 'clear', bodyOrder: 'clear' };

test('finds both priors of the Maier-Saupe energy, and measures it on test rows', () => {
  const test = [...simulate({ bodies: 3, rows: 400, noise: 0.25, seed: 2 }), { e: 1 }];
  const found = fit({ bodies: 3, rows: 1000, noise: 0.25 }, { test });
  expect(found).toMatchObject({
    invariant: true,
    bodyOrder: 2,
    bandwidth: 12,
    basisSize: 103,
    effectiveDimension: 3,
    verdicts: CLEAR,
    split: 'random',
    beatsConstant: true,
    otherReading: null,
    outliers: null,
    test: { rows: 400, excludedRows: 1, beatsConstant: true },
    warnings: [],
  });
  const errors = found.model.predict(test.slice(0, 400)).map((value, i) => (value - test[i].e) ** 2);
  expect(found.testError).toBeCloseTo(Math.sqrt(total(errors) / 400), 12);
  // The noise and the forecast's error come to 0.264.
  expect(found.test.interval[0]).toBeLessThan(0.264);
  expect(found.test.interval[1]).toBeGreaterThan(0.264);
  expect(found.candidates).toContainEqual(
    expect.objectContaining({ basisSize: 1075, skipped: 'size', heldOutError: null }),
  );
});

test('finds a handed term of three bodies', () => {
  const f = (row) => maierSaupe(row) + handedness(row);
  expect(fit({ bodies: 3, rows: 1200, noise: 0.1, f })).toMatchObject({
    invariant: true,
    bodyOrder: 3,
    verdicts: CLEAR,
  });
});

test('looks past degrees that add nothing, to a cubic term of degree 4, and skips those beyond it', () => {
  const f = ([q]) => total(many(3, (k) => axisOf(q, k)[2] ** 4));
  const { bandwidth, candidates } = fit({ bodies: 1, rows: 4000, noise: 0.02, f }, { maxSize: 700 });
  expect(bandwidth).toBe(20);
  expect(candidates.filter(({ skipped }) => skipped === 'noGain').map(({ bandwidth }) => bandwidth)).toEqual([42, 56]);
});

test('a weak outside field refutes invariance, though no model that allows it does better', () => {
  const found = fit({ bodies: 3, rows: 1000, noise: 0.2, f: (row) => maierSaupe(row) + 0.25 * axisOf(row[0])[2] });
  expect(found).toMatchObject({ invariant: true, verdicts: { invariant: 'refuted', bodyOrder: 'clear' } });
  expect(found.warnings).toEqual([expect.stringContaining('residuals')]);
});

test('a weak term of three bodies refutes body order 2', () => {
  const found = fit(
    { bodies: 3, rows: 1000, noise: 0.2, f: (row) => maierSaupe(row) + 0.3 * handedness(row) },
    { maxSize: 200 },
  );
  expect(found).toMatchObject({ bodyOrder: 2, verdicts: { bodyOrder: 'refuted' } });
});

test.each([
  ['Body 1 is still', (q) => [about(0, 1), q]],
  ['Body 2 is still', (q) => [q, about(2, 0)]],
])('where %s, the tie goes to the smallest model, which is right when it turns', (warning, place) => {
  const test = simulate({ bodies: 2, rows: 50 });
  for (const seed of [1, 2, 3]) {
    const random = createRandom(seed);
    const rows = many(300, () => place(draw(random))).map((row) =>
      rowOf(row, { e: maierSaupe(row) + 0.1 * random.normal() }),
    );
    const found = fitRotations(rows, { target: 'e', rotations: rotationsOf(2), maxSize: 100, test });
    expect(found).toMatchObject({
      basisSize: 35,
      beatsConstant: true,
      verdicts: { invariant: 'open', bodyOrder: 'open' },
      warnings: [expect.stringContaining(warning)],
    });
    // Below the noise, where a constant's is 0.45.
    expect(found.testError).toBeLessThan(0.1);
  }
});

test('a tie goes to the larger model if the residuals of the smaller depend on its functions', () => {
  const f = ([p, q]) => inner(axisOf(p), axisOf(q)) + 0.5 * axisOf(p)[2];
  const fits = many(20, (seed) => fit({ bodies: 2, rows: 300, noise: 0.3, f, seed }, { maxSize: 100 }));
  const isPassedOver = ({ candidates, heldOutError }) =>
    candidates.find(({ basisSize }) => basisSize === 100).heldOutError < 0.99 * heldOutError;
  expect(fits.filter((one) => one.verdicts.invariant === 'refuted' && isPassedOver(one))).toHaveLength(0);
});

test('bodies that turn as one are named', () => {
  const random = createRandom(1);
  const rows = many(40, () => draw(random)).map((q) => rowOf([q, times(q, about(0, 1))], { e: axisOf(q)[0] }));
  expect(fitRotations(rows, { target: 'e', rotations: rotationsOf(2), maxSize: 20 }).warnings).toEqual([
    expect.stringContaining('Body 2 turns with body 1'),
  ]);
});

test('noise gets the constant, though other models lead by chance, and does not look misread', () => {
  const fits = many(20, (seed) => fit({ bodies: 2, rows: 80, noise: 1, f: () => 0, seed }, { maxSize: 40 }));
  const unclear = fits.filter(({ beatsConstant }) => !beatsConstant);
  const hasLeader = ({ candidates, constantError }) =>
    candidates.some(({ heldOutError }) => heldOutError && heldOutError < constantError);
  expect(unclear.filter(hasLeader).length).toBeGreaterThan(5);
  expect(unclear.map(({ model }) => model.toJSON().weights.length)).toEqual(unclear.map(() => 1));
  expect(fits.filter(({ otherReading, outliers }) => otherReading || outliers)).toEqual([]);
});

test('a weak signal that only the training rows make clear keeps its model', () => {
  const problem = { bodies: 1, rows: 1200, noise: 1, f: ([q]) => 0.4 * axisOf(q)[2] };
  const unclear = many(10, (seed) => fit({ ...problem, seed }, { maxSize: 40 })).filter((one) => !one.beatsConstant);
  expect(unclear.filter(({ basisSize }) => basisSize === 10).length).toBeGreaterThan(0);
});

test.each([
  [[-9999], { count: 1, farthest: -9999 }],
  [[99, -999, 99, 99, 99], { count: 5, farthest: -999 }],
  [[2], null],
])('the targets %j give the outliers %j, among training or test rows', (values, outliers) => {
  const clean = simulate({ bodies: 2, rows: 60 });
  const spoilt = clean.map((row, i) => ({ ...row, e: values[i] ?? row.e }));
  const options = { target: 'e', rotations: rotationsOf(2), maxSize: 40 };
  const [trained, tested] = [fitRotations(spoilt, options), fitRotations(clean, { ...options, test: spoilt })];
  expect([trained.outliers, tested.outliers, tested.test.outliers]).toEqual([outliers, null, outliers]);
  for (const { warnings } of [trained, tested])
    expect(warnings.filter((warning) => warning.includes(`${outliers?.farthest}`.slice(-3)))).toHaveLength(
      outliers ? 1 : 0,
    );
});

test('the constant is printed to the digits of the terms beside it', () => {
  const { model } = fit({ bodies: 1, rows: 40, f: ([q]) => -76_543.21 + axisOf(q)[0] / 1000 }, { bandwidth: 2 });
  expect(String(model)).toMatch(/^e = -76,543.21\n.* 0.000577 /);
});

test.each([
  ['normal', (random) => random.normal(), 15],
  ['rare ones among zeros', (random) => Number(random.float() < 0.1), 10],
])('noise that is %s beats the constant in one run of twenty at most, on 20 rows', (_, noise, most) => {
  const random = createRandom(1);
  const fits = many(200, (seed) => fit({ bodies: 1, rows: 20, f: () => noise(random), seed }, { maxSize: 40 }));
  // That is 10, give or take 3. Ties among the zeros keep the test below its level.
  expect(fits.filter(({ beatsConstant }) => beatsConstant).length).toBeLessThanOrEqual(most);
});

test('a strong signal beats the constant on six held-out rows', () => {
  const fits = many(10, (seed) => fit({ bodies: 1, rows: 24, noise: 0.01, f: ([q]) => axisOf(q)[0], seed }));
  expect(fits.filter(({ beatsConstant }) => beatsConstant).length).toBeGreaterThanOrEqual(9);
});

test('a target that never varies gets the constant, exactly', () => {
  const { model, basisSize, beatsConstant } = fit({ bodies: 2, rows: 20, f: () => 0.1 });
  expect([
    basisSize,
    beatsConstant,
    RotationModel.fromJSON(model.toJSON()).predict(simulate({ bodies: 2, rows: 1 })),
  ]).toEqual([1, false, [0.1]]);
});

test('units and offsets change nothing', () => {
  const [plain, moved] = [(row) => maierSaupe(row), (row) => 1e-21 * (1e6 + maierSaupe(row))].map((f) =>
    fit({ bodies: 2, rows: 100, f }, { maxSize: 40 }),
  );
  expect(moved).toMatchObject({ basisSize: plain.basisSize, penalty: plain.penalty, verdicts: plain.verdicts });
  expect(moved.heldOutError / plain.heldOutError / 1e-21).toBeCloseTo(1, 2);
});

test('a Gram matrix that was extended gives the weights of one made whole', () => {
  const problem = { bodies: 1, rows: 900, f: ([q]) => Math.abs(inner(axisOf(q), [0.6, 0, 0.8])) };
  const searched = fit(problem, { penalty: 1, maxSize: 200 });
  expect(searched.bandwidth).toBe(20);
  expect(
    farthest(searched.model.toJSON().weights, fit(problem, { penalty: 1, bandwidth: 20 }).model.toJSON().weights),
  ).toBeLessThan(1e-12);
});

test('a search that is stopped gives its best so far, and no verdict', () => {
  let reports = 0;
  const found = fit({ bodies: 2, rows: 200 }, { onProgress: () => (++reports === 4 ? 'stop' : undefined) });
  expect(found).toMatchObject({ stoppedBy: 'onProgress', verdicts: { invariant: 'open', bodyOrder: 'open' } });
  expect(found.candidates.map(({ skipped }) => skipped)).toContain('stopped');
});

test.each([
  [{ bodyOrder: 3 }, '`bodyOrder` must be a whole number from 1 to 2'],
  [{ invariant: true, bodyOrder: 1 }, 'only the constant'],
  [{ bandwidth: 0 }, 'only the constant'],
  [{ bandwidth: 1200, invariant: false, bodyOrder: 2 }, 'The limit is 200,000'],
  [{ rotations: [...rotationsOf(1), { quaternion: ['x0', 'y0', 'z0', 'w0'] }] }, 'for bodies 1 and 2'],
  [{ maxSize: 5 }, 'Raise `maxSize`'],
  [{ method: 'projection', penalty: 1 }, '`penalty` does not apply'],
  [{ test: [{ e: 1 }] }, 'In `test`: There is no column "w0"'],
])('refuses %j', (options, message) => {
  expect(() => fit({ bodies: 2, rows: 20 }, options)).toThrow(message);
});

test('projection refuses orientations that are not uniform', () => {
  const rows = simulate({ bodies: 1, rows: 400 }).filter(({ w0 }) => Math.abs(w0) > 0.4);
  expect(() => fitRotations(rows, { target: 'e', rotations: rotationsOf(1), method: 'projection' })).toThrow(
    'uniformly',
  );
});

test('a stored model of version 1 still predicts the function that it was fitted to', () => {
  const rows = simulate({ bodies: 3, rows: 5, f: (row) => maierSaupe(row) + handedness(row), seed: 9 });
  const model = RotationModel.fromJSON(stored);
  expect(
    farthest(
      model.predict(rows),
      rows.map(({ e }) => e),
    ),
  ).toBeLessThan(1e-4);
  expect(String(model)).toContain('a term of size 0.471 in bodies 1,2,3, degrees 1,1,1');
  for (const damage of [
    { weights: stored.weights.slice(1) },
    { weights: new Array(stored.weights.length) },
    { weights: stored.weights.with(1, 1e308) },
    { bandwidth: 10 },
    { bandwidth: 1200 },
    { bodyOrder: 4 },
    { rotations: [{}] },
  ]) {
    expect(() => RotationModel.fromJSON({ ...stored, ...damage })).toThrow('damaged');
  }
});
