import { expect, test } from 'vitest';
import { valueTest } from '../../src/certificate/value-test.js';
import { problemFor } from '../support.js';

test('two probes prove something only if they are the last two settings', () => {
  const { axis } = problemFor({ step: 1 });
  expect(valueTest([3, 4], [3, 4], 0.5, axis).claims).toEqual([{ upper: 0, lower: 1, limit: 0.5, evidence: 0 }]);
  for (const [probes, interval] of [
    [
      [2, 4],
      [3, 4],
    ],
    [
      [3, 5],
      [3, 4],
    ],
    [
      [3, 5],
      [3, 5],
    ],
  ]) {
    expect(valueTest(probes, interval, 0.5, axis)).toBeNull();
  }
});

test('each side may rise by the tolerance over the lever of the far side', () => {
  const { x, claims } = valueTest([2, 3, 5], [0, 8], 1, problemFor().axis);
  expect([x, claims.map(({ limit }) => limit)]).toEqual([3, [1 / 5, 2 / 3]]);
});
