import { combinations } from 'mathjs/number';
import { expect, test } from 'vitest';
import { drawHypergeometric } from '../../src/audit/hypergeometric.js';

test.each([
  [10, 3, 1],
  [10, 8, 6],
  [10, 0, 4],
  [10, 4, 10],
  [300, 120, 90],
])('of %i with %i marked, %i drawn: evenly spread draws give the exact chances', (total, marked, drawn) => {
  const steps = 10_000;
  const counts = new Array(drawn + 1).fill(0);
  for (let i = 0; i < steps; i++)
    counts[drawHypergeometric(total, marked, drawn, { float: () => (i + 0.5) / steps })]++;
  const ways = (n, k) => (k > n ? 0 : combinations(n, k));
  for (const [k, count] of counts.entries()) {
    expect(
      Math.abs(count - (steps * ways(marked, k) * ways(total - marked, drawn - k)) / ways(total, drawn)),
    ).toBeLessThanOrEqual(1);
  }
});
