import { createRandom } from '@theoremkit/core';
import { Watch } from '@theoremkit/core/internal/work';
import { estimateSamples, fitRotations } from '@theoremkit/so3-regression';
import fc from 'fast-check';
import { Matrix, solve } from 'ml-matrix';
import { theorem } from 'test/support/theorem.js';
import { expect, test } from 'vitest';
import { settingsOf } from '../../src/fit/options.js';
import { Search } from '../../src/fit/search.js';
import {
  average,
  axisOf,
  draw,
  farthest,
  inner,
  many,
  matrixOf,
  plainKernel,
  rotationsOf,
  rowOf,
  simulate,
  total,
} from '../oracles/rotations.js';

// Of the height h of a body's z axis, h is the function 5 over √3, and (3h² − 1)/2 the function 22 over √5.
const height = ([q]) => axisOf(q)[2];
const curved = (row) => 1 + height(row) + (3 * height(row) ** 2 - 1) / 2;
const TRUE_WEIGHTS = { 0: 1, 5: 1 / Math.sqrt(3), 22: 1 / Math.sqrt(5) };

/** The squared distance from `curved`, by Parseval's identity. */
const riskOf = (weights) =>
  total(many(Math.max(35, weights.length), (k) => ((weights[k] ?? 0) - (TRUE_WEIGHTS[k] ?? 0)) ** 2));
const ONE = { target: 'e', rotations: rotationsOf(1) };

theorem(
  {
    claim: "projection's expected squared error is ‖f − f_Λ‖² + (p(‖f‖² + σ²) − ‖f_Λ‖²)/N",
    source: 'derived',
    runs: 0.005,
  },
  [fc.nat(1e6)],
  (seed) => {
    const risks = many(200, (k) => {
      const rows = simulate({ bodies: 1, rows: 30, f: curved, noise: 0.5, seed: 200 * seed + k });
      return riskOf(fitRotations(rows, { ...ONE, method: 'projection', bandwidth: 2 }).model.toJSON().weights);
    });
    const expected = 1 / 5 + (10 * (1 + 1 / 3 + 1 / 5 + 0.25) - (1 + 1 / 3)) / 30;
    const error = Math.sqrt(average(risks.map((risk) => (risk - average(risks)) ** 2)) / risks.length);
    // Chance exceeds four standard errors about once in 10,000.
    expect(Math.abs(average(risks) - expected)).toBeLessThan(4 * error);
  },
);

theorem(
  {
    claim: "the held-out winner's risk is within 4B²√(2 ln(2M/δ)/m) of the best, with probability 1 − δ",
    source: 'paper',
    runs: 0.005,
  },
  [fc.nat()],
  (seed) => {
    // With so many rows the bound, at δ = 10⁻³, is below the constant's excess risk of 1/3.
    const [random, count] = [createRandom(seed), 24_000];
    const rows = many(count, () => draw(random));
    const sample = {
      bodies: 1,
      count,
      matrices: Float64Array.from(rows.flatMap(matrixOf)),
      targets: Float64Array.from(rows, (q) => height([q]) * 0.9 + 0.2 * (random.float() - 0.5)),
    };
    const { best, fits, constant, heldOut } = new Search(
      { sample, cut: 0.75 * count, kind: 'random' },
      settingsOf({ maxSize: 40 }, count),
    ).run(new Watch({}, {}), 0, 1);
    const risk = ({ weights }) =>
      total(many(Math.max(10, weights.length), (k) => ((weights[k] ?? 0) - (k === 5 ? 0.9 / Math.sqrt(3) : 0)) ** 2));
    const bound = 4 * Math.sqrt((2 * Math.log((2 * 7 * (fits.length + 1)) / 1e-3)) / heldOut.count);
    const least = Math.min(...[constant, ...fits].map(risk));
    expect(risk(constant) - least).toBeGreaterThan(bound);
    expect(risk(best) - least).toBeLessThan(bound);
  },
);

theorem(
  {
    claim: 'ridge by the basis or by the kernel is the penalised least-squares fit with a free constant',
    source: 'derived',
    runs: 0.15,
  },
  [fc.nat(), fc.integer({ min: 8, max: 70 }), fc.constantFrom(0.01, 1, 30)],
  (seed, count, penalty) => {
    const random = createRandom(seed);
    const [rows, fresh] = [count, 3].map((length) => many(length, () => [draw(random)]));
    const targets = rows.map(() => 100 + random.normal());
    const { model } = fitRotations(
      rows.map((row, i) => rowOf(row, { e: targets[i] })),
      { ...ONE, bandwidth: 6, penalty },
    );
    // The stationarity conditions, as one bordered system.
    const kernel = (one) => [...rows.map((other) => plainKernel(one, other, 1, 6)), 1];
    const system = [...rows.map((row, i) => kernel(row).with(i, 35 + penalty)), [...rows.map(() => 1), 0]];
    const solved = solve(new Matrix(system), Matrix.columnVector([...targets, 0])).to1DArray();
    expect(
      farthest(
        model.predict(fresh.map((row) => rowOf(row))),
        fresh.map((row) => inner(kernel(row), solved)),
      ),
    ).toBeLessThan(1e-7);
  },
);

theorem(
  {
    claim: "ridge's error at the forecast number of rows is within 15% of the one asked for",
    source: 'derived',
    runs: 0.005,
  },
  [fc.nat(1e6)],
  (seed) => {
    const shape = { invariant: true, bodyOrder: 2, bandwidth: 12 };
    const rows = estimateSamples({ bodies: 3, ...shape, noise: 0.1, error: 0.1 });
    const errors = many(24, (k) => {
      const data = simulate({ bodies: 3, rows, noise: Math.sqrt(0.06), seed: 24 * seed + k });
      const { weights } = fitRotations(data, {
        target: 'e',
        rotations: rotationsOf(3),
        ...shape,
        penalty: 10.3,
      }).model.toJSON();
      return total(weights.map((weight, j) => (weight + ([40, 65, 90].includes(j) ? 1 / Math.sqrt(5) : 0)) ** 2)) / 0.6;
    });
    expect(Math.abs(average(errors) / 0.1 - 1)).toBeLessThan(0.15);
  },
);

test('the forecasts for the Maier-Saupe energy', () => {
  const forecast = (bodies, more) => estimateSamples({ bodies, bandwidth: 12, noise: 0.1, error: 0.1, ...more });
  const classes = [{}, { bodyOrder: 2 }, { invariant: true }, { invariant: true, bodyOrder: 2 }];
  const sizes = [3, 4].map((bodies) => classes.map((priors) => Math.round(forecast(bodies, priors) / 1.8)));
  expect(sizes).toEqual([
    [10_522, 3718, 265, 103],
    [113_946, 7269, 2176, 205],
  ]);
  expect([forecast(4, classes[3]), forecast(4, { ...classes[3], method: 'projection' })]).toEqual([369, 2245]);
  expect(() => forecast(1, { invariant: true })).toThrow('only the constant');
});
