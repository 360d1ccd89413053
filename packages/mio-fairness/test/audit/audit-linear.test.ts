import { expect, test } from 'vitest';
import { auditLinear } from '../../src/index.js';

test('a subgroup that takes every cell on its side is proved the worst, though rounding leaves it an error', async () => {
  const columns = {
    x0: [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
    x1: [0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0],
    x2: [0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 1, 0, 0],
    y: [0, 0, 1, 1, 0, 1, 0, 0, 1, 0, 1, 1, 0, 0, 0, 1, 0],
    h: [0, 1, 0, 1, 1, 0, 0, 1, 0, 1, 0, 0, 1, 0, 0, 0, 1],
    w: [2, 1, 1, 1, 26, 1, 18, 28, 1, 4, 1, 1, 5, 9, 1, 1, 21].map((sevenths) => sevenths / 7),
  };
  const options = { protected: ['x0', 'x1', 'x2'], outcome: 'h', truth: 'y', weights: 'w', measure: 'fpsf' };
  const { optimal, value, upperBound } = await auditLinear(columns, options);
  expect([optimal, upperBound]).toEqual([true, value]);
});
