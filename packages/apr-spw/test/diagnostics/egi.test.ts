import { createRandom } from '@theoremkit/core';
import { expect, test } from 'vitest';
import { effectiveGradient } from '../../src/diagnostics/egi.js';
import { total } from '../oracles/enumerate.js';

const column = (count, valueAt) => Float64Array.from({ length: count }, (_, i) => valueAt(i));
const mean = (values) => total([...values]) / values.length;

test('the standard error of EGI is that of the jackknife', () => {
  const random = createRandom(3);
  const around = (centre) => column(200, () => centre + random.normal());
  const [naive, corrected] = [[7, -2].map(around), [3, 4].map(around)];
  const egiWithout = (race) => {
    const [a, b] = [naive, corrected].map((own) => own.map((values) => mean(values.filter((_, i) => i !== race))));
    return (a[0] * b[0] + a[1] * b[1]) / (b[0] ** 2 + b[1] ** 2);
  };
  const partial = [...column(200, egiWithout)];
  const error = Math.sqrt(199 * mean(partial.map((value) => (value - mean(partial)) ** 2)));
  const { egi, egiInterval } = effectiveGradient(naive, corrected, 2);
  expect(egi).toBeCloseTo(egiWithout(-1), 12);
  expect((egiInterval[1] - egi) / error).toBeCloseTo(2, 1);
  expect((egi - egiInterval[0]) / error).toBeCloseTo(2, 1);
});

test.each([
  [-0.01, 'inverted'],
  [-1e-12, 'weakened'],
  [0.99, 'weakened'],
  [1 - 1e-12, 'no-distortion-seen'],
  [1 + 1e-12, 'no-distortion-seen'],
  [1.01, 'amplified'],
])('a naive gradient of %d times the true one is %s', (factor, verdict) => {
  const corrected = column(20, (i) => 5 + (i % 3));
  expect(effectiveGradient([corrected.map((value) => factor * value)], [corrected], 2).verdict).toBe(verdict);
});

test('EGI is withheld for too few races, and for a gradient that may be zero', () => {
  const reasonFor = (values) => effectiveGradient([values], [values], 2).egiReason;
  expect(reasonFor(column(19, () => 1))).toMatch(/at least 20/);
  expect(reasonFor(column(20, (i) => (i % 2) - 0.45))).toMatch(/cannot be told from zero/);
});
