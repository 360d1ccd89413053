import { expect, test } from 'vitest';
import { adam } from '../src/adam.js';

test('under a steady gradient, every step has the length of the rate, whatever the scale', () => {
  const parameters = new Float64Array(3);
  const step = adam(parameters);
  for (let taken = 0; taken < 5; taken++) step([1000, -0.001, 0], 0.1);
  expect([...parameters]).toEqual([expect.closeTo(-0.5, 6), expect.closeTo(0.5, 6), 0]);
});

test('the second step is that of the formula', () => {
  const parameters = new Float64Array(1);
  const step = adam(parameters, 0.5);
  step([1], 0);
  step([3], 1);
  const [mean, square] = [(0.09 * 1 + 0.1 * 3) / 0.19, (0.25 * 1 + 0.5 * 9) / 0.75];
  expect(parameters[0]).toBeCloseTo(-mean / Math.sqrt(square), 9);
});
