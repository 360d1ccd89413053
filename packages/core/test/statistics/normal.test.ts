import { fc, it } from '@fast-check/vitest';
import { erf } from 'mathjs/number';
import { expect, test } from 'vitest';
import { criticalValue, normalCdf, normalQuantile } from '../../src/statistics/normal.js';

const z = fc.integer({ min: -8000, max: 8000 }).map((k) => k / 1000);

it.prop([z])('the distribution function agrees with the error function of mathjs', (x) => {
  expect(normalCdf(x)).toBeCloseTo((1 + erf(x / Math.SQRT2)) / 2, 14);
});

it.prop([z])('the quantile inverts it, also in the far tail', (x) => {
  const below = -4 * Math.abs(x);
  expect(normalQuantile(normalCdf(below))).toBeCloseTo(below, 10);
});

test('known values', () => {
  expect(criticalValue(0.95)).toBeCloseTo(1.959963984540054, 12);
  expect(normalQuantile(0.975)).toBeCloseTo(1.959963984540054, 12);
  expect(normalCdf(-10) / 7.619853024160527e-24).toBeCloseTo(1, 12);
});
