import { expect, test } from 'vitest';
import { estimateSamples, localizationGap } from '../src/index.js';
import { median } from './oracles/chance.js';
import { expectRefusal, noisy, solve, times } from './support.js';

const UNIT = { domain: [0, 1], tolerance: 0.02 };

test('the gap follows the goal and the scale', () => {
  const peak = (x) => -Math.abs(Math.log(x / 30));
  expect(localizationGap(peak, { domain: [1, 1000], tolerance: 0.5, scale: 'log', goal: 'maximize' })).toBeCloseTo(
    Math.log(1.5),
    9,
  );
});

test('a flat minimum costs without limit, and a narrow domain nothing', () => {
  const gaps = [localizationGap(() => 1, UNIT), localizationGap((x) => x, { ...UNIT, tolerance: 0.5 })];
  expect(gaps.map((gap) => estimateSamples({ gap, sigma: 1 }))).toEqual([
    { lowerBound: Infinity, typical: Infinity },
    { lowerBound: 0, typical: 0 },
  ]);
});

test.each([
  [0, 0.95],
  [3, 0.95],
  [2, 0.9999],
])(
  'at σ = %d Δ and a confidence of %d, the typical cost is within a factor of 2 of the median',
  (ratio, confidence) => {
    const f = (x) => Math.abs(x - 0.37) ** 1.5;
    const gap = localizationGap(f, UNIT);
    const costs = times(9, (seed) => solve({ ...UNIT, confidence }, noisy(f, ratio * gap, seed)).samples);
    expect(
      Math.abs(Math.log2(median(costs) / estimateSamples({ gap, sigma: ratio * gap, confidence }).typical)),
    ).toBeLessThan(1);
  },
);

test('bad input is refused', () => {
  expectRefusal(() => localizationGap(() => NaN, UNIT), 'CALLBACK_FAILED', 'must be a finite number, got NaN');
  expectRefusal(
    () => localizationGap(Math.abs, { domain: [0, 1] }),
    'INVALID_OPTION',
    '`tolerance` must be a positive',
  );
  expectRefusal(() => estimateSamples({ gap: 1 }), 'INVALID_OPTION', '`sigma` must be');
  expectRefusal(() => estimateSamples({ gap: -1, sigma: 1 }), 'INVALID_OPTION', '`gap` must be');
});
