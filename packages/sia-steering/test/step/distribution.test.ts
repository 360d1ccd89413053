import { expect, test } from 'vitest';
import { stepDistribution } from '../../src/index.js';
import { pick } from '../../src/step/distribution.js';
import { expectNear, failure } from '../support.js';

test.each([
  [1, [0.211942, 0.211942, 0.576117]],
  [0.5, [0.106507, 0.106507, 0.786986]],
])('the golden vector at temperature %d', (temperature, expected) => {
  const { entropy, probabilities } = stepDistribution([2, 1, 0], { values: [0, 1, 3], temperature });
  expectNear([entropy, ...probabilities], [0.832396, ...expected], 1e-6);
});

test('temperature 0 takes the first of the best, and a changed choice is infinitely far from the base', () => {
  const greedy = (values) => stepDistribution([1, 1, 0], { values, temperature: 0 });
  expect(greedy([0, 0, 0.5])).toMatchObject({ probabilities: Float64Array.of(1, 0, 0), kl: 0 });
  expect(greedy([0, 0, 2])).toMatchObject({ probabilities: Float64Array.of(0, 0, 1), kl: Infinity });
});

test.each([1, 0, -1])('a veto holds at a weight of %d', (weight) => {
  const { probabilities, kl } = stepDistribution([0, 0, 0, -Infinity], { values: [-Infinity, 2, 2, 9], weight });
  expectNear([...probabilities, kl], [0, 0.5, 0.5, 0, Math.log(1.5)]);
});

test('extreme weights, values and temperatures do not overflow', () => {
  const law = (options) => [...stepDistribution([3, 2, 2], options).probabilities];
  expectNear(law({ values: [0, 1e300, 1e300], weight: 1e300 }), [0, 0.5, 0.5]);
  expectNear(law({ values: [1e308, -1e308, -1e308], weight: -1 }), [0, 0.5, 0.5]);
  expectNear(law({ values: [1e308, -1e308, 0], weight: 0 }), law({}));
  expectNear(law({ temperature: 1e-320 }), [1, 0, 0]);
});

test('an impossible token adds no entropy, and no value revives it', () => {
  const { entropy, probabilities } = stepDistribution([0, 0, -Infinity], { values: [0, 0, 1e300], weight: 1e300 });
  expectNear([entropy, ...probabilities], [Math.LN2, 0.5, 0.5, 0]);
});

test('an unsteered step gives two arrays, so that changing one leaves the other', () => {
  const { base, probabilities } = stepDistribution([0, 0]);
  probabilities.fill(0);
  expectNear(base, [0.5, 0.5]);
});

test.each([
  [[], {}, 'INVALID_DATA', 'a finite entry'],
  ['12', {}, 'INVALID_DATA', 'logits must be an array'],
  [[0, NaN], {}, 'INVALID_DATA', 'logits[1] must be finite or -Infinity, got NaN'],
  [[0, 1], { values: [0, Infinity] }, 'INVALID_DATA', 'values[1]'],
  [[0, 1], { values: [0] }, 'SHAPE_MISMATCH', '1 value for 2 logits'],
  [[0, -Infinity], { values: [-Infinity, 0] }, 'INVALID_DATA', 'Every candidate is vetoed'],
  [[0, 1], { temperature: -1 }, 'INVALID_OPTION', '`temperature`'],
  [[0, 1], { weight: Infinity }, 'INVALID_OPTION', '`weight` must be a finite number'],
  [[0, 1], { values: 3 }, 'INVALID_OPTION', '`values` must be an array of numbers'],
])('refuses %j with %j', (logits, options, code, message) => {
  expect(() => stepDistribution(logits, options)).toThrow(failure(code, message));
});

test('a draw never lands on a candidate without a chance, even when rounding leaves a gap', () => {
  const probabilities = Float64Array.of(0, 0.5, 0.499, 0);
  expect([0, 0.5, 0.9999].map((uniform) => pick(probabilities, uniform))).toEqual([1, 2, 2]);
});
