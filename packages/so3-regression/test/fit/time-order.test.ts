import { createRandom } from '@theoremkit/core';
import { fitRotations } from '@theoremkit/so3-regression';
import { expect, test } from 'vitest';
import { about, axisOf, draw, fromZyz, many, rotationsOf, rowOf, times, unit } from '../oracles/rotations.js';

const random = createRandom(1);
const near = (q, step) => times(q, unit([1, ...many(3, () => step * random.normal())]));
const labelled = (qs) => qs.map((q) => rowOf([q], { e: axisOf(q)[0] + 0.1 * random.normal() }));
const by = (name, rows) => rows.toSorted((a, b) => a[name] - b[name]);
const timed = (rows, name = 'time') => rows.map((row, i) => ({ [name]: i, ...row }));
const fit = (rows, more) => fitRotations(rows, { target: 'e', rotations: rotationsOf(1), maxSize: 100, ...more });

function path(count, next) {
  let q = draw(random);
  return many(count, (i) => {
    q = next(q, i);
    return q;
  });
}

const uniform = labelled(many(400, () => draw(random)));
const walk = labelled(path(400, (q) => near(q, 0.05)));
const hinge = labelled(many(400, () => about(1, 6 * random.float())));
const grid = labelled(
  many(8 * 6 * 12, (k) => fromZyz(Math.floor(k / 72) * 0.78, 0.3 + (Math.floor(k / 12) % 6) * 0.5, (k % 12) * 0.52)),
);

test.each(
  Object.entries({
    'a random walk': walk,
    'a walk in steps of one size': labelled(path(400, (q) => times(q, about(random.integer(3), 0.1)))),
    'a smooth swing': labelled(many(400, (i) => fromZyz(Math.sin(i / 30), 1 + Math.sin(i / 47), Math.cos(i / 19)))),
    'repeated measurements': labelled(many(80, () => draw(random)).flatMap((q) => many(5, () => q))),
    'a walk with a time column, sorted by the target': by('e', timed(walk)),
    'a walk with a counter, shuffled': random.shuffle(timed(walk, 'frame')),
    'runs whose clocks restart': walk.map((row, i) => ({ ...row, time: i % 50 })),
    'unrelated orientations with a clock': timed(uniform, 'Timestamp (s)'),
  }),
)('holds out the tail of %s', (_, rows) => {
  expect(fit(rows, { bandwidth: 2 }).split).toBe('tail');
});

test.each(
  Object.entries({
    'uniform rows': uniform,
    'rows sorted by the target': by('e', uniform),
    'rows sorted by a component': by('w0', uniform),
    'rows sorted by a temperature': timed(by('e', uniform), 'T'),
    'rows sorted by a hidden column': uniform.toSorted((a, b) => a.x0 * a.y0 - b.x0 * b.y0),
    'rows in four clusters': labelled(many(4, () => draw(random)).flatMap((q) => many(100, () => near(q, 0.1)))),
    "a hinge's angles, sorted": by('w0', hinge),
    'rows whose frame is an object': uniform.map((row) => ({ ...row, frame: {} })),
    'a grid': grid,
    'a grid with a clock': timed(grid),
  }),
)('splits %s at random', (_, rows) => {
  expect(fit(rows, { bandwidth: 2 }).split).toBe('random');
});

test('a drifting series is not flattered, however its rows are sorted', () => {
  let drift = 0;
  const rows = timed(labelled(path(800, (q) => near(q, 0.08)))).map((row) => {
    drift = 0.95 * drift + 0.1 * random.normal();
    return { ...row, e: row.e + drift };
  });
  const [early, test] = [rows.slice(0, 400), rows.slice(400)];
  const [honest, flattered] = [fit(early, { test }), fit(early, { test, split: 'random' })];
  expect(flattered.testError).toBeGreaterThan(2 * flattered.heldOutError);
  expect(flattered.warnings).toContainEqual(expect.stringContaining('flatters'));
  expect(honest.testError).toBeLessThan(Math.min(flattered.testError, 2 * honest.heldOutError));
  expect(fit(by('e', early), { test }).testError).toBe(honest.testError);
});

test('a series that ends at rest holds out some of its motion too', () => {
  const resting = labelled(path(600, (q, i) => near(q, i < 400 ? 0.05 : 1e-4)));
  expect(fit(walk, { bandwidth: 2 }).heldOutRows).toBe(100);
  expect(Math.abs(fit(resting, { bandwidth: 2 }).heldOutRows - 300)).toBeLessThan(20);
});

test.each([
  ['a shuffled walk', true, random.shuffle([...walk])],
  ['rows that are repeated', true, [...uniform, ...uniform]],
  ['uniform rows', false, uniform],
  ['one tight cluster', false, labelled(many(400, () => near([1, 0, 0, 0], 0.05)))],
  ['a grid', false, grid],
  ['an even sweep about one axis', false, labelled(many(72, (k) => about(1, k / 12)))],
])('for %s, keeping neighbours together is %s', (_, grouped, rows) => {
  expect(fit(rows, { bandwidth: 2 })).toMatchObject({ split: 'random', grouped });
});

test('noise does not predict its own copies', () => {
  const noise = many(30, () => rowOf([draw(random)], { e: random.normal() }));
  const rows = [...noise, ...noise, ...noise];
  expect([fit(rows).beatsConstant, fit(rows, { split: 'random' }).beatsConstant]).toEqual([false, true]);
});

test('a slow drift that is unrelated to the motion seldom beats the constant', () => {
  const fits = many(10, () => path(1000, (q) => near(q, 0.05))).flatMap((qs) => {
    const [w0, x0, y0, z0] = many(4, (k) => Float64Array.from(qs, (q) => q[k]));
    return many(10, () => {
      const e = new Float64Array(1000);
      for (let i = 1; i < 1000; i++) e[i] = 0.98 * e[i - 1] + random.normal();
      return fit({ w0, x0, y0, z0, e }, { maxSize: 10 });
    });
  });
  // 5 are expected at a level of 5%, give or take 2.
  expect(fits.filter(({ beatsConstant }) => beatsConstant).length).toBeLessThanOrEqual(7);
});
