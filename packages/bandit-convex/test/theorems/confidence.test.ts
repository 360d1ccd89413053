import { createRandom } from '@theoremkit/core';
import { expect } from 'vitest';
import { ConvexSearch } from '../../src/index.js';
import { mostSuccesses } from '../oracles/chance.js';
import { batchTheorem, noisy, solve, times } from '../support.js';

// On a constant function every setting is the best, and every bet is as tempting as it can be while still fair.
// A method that errs with a chance of exactly 20% would fail each of these checks once in 1,000 batches.
const RUNS = 60;
const RISK = 0.2;
const FLAT = { domain: [0, 1], tolerance: 0.01, confidence: 1 - RISK, maxSamples: 240 };

function expectCoverage(results) {
  for (const best of [0.05, 0.5, 0.95]) {
    const lost = results.filter(
      ({ status, interval: [low, high] }) => status === 'contradiction' || best < low || best > high,
    );
    expect(lost.length).toBeLessThanOrEqual(mostSuccesses(RUNS, RISK));
  }
}

for (const [law, noise, draw] of [
  ['normal', { kind: 'subgaussian', sigma: 1 }, (random) => random.normal()],
  ['coin', { kind: 'bounded', min: 0, max: 1 }, (random) => random.integer(2)],
  ['Cauchy', { kind: 'ordered' }, (random) => Math.tan(Math.PI * random.float())],
]) {
  batchTheorem(
    {
      claim: `the interval ever loses the best setting in at most δ of ${RUNS} runs: ${noise.kind}, ${law} noise`,
      source: 'derived',
    },
    () => {
      const random = createRandom(1);
      expectCoverage(times(RUNS, (seed) => solve({ ...FLAT, noise, seed }, () => draw(random))));
    },
  );
}

batchTheorem({ claim: `so it does in ${RUNS} runs under drift that dwarfs the noise`, source: 'derived' }, () => {
  expectCoverage(times(RUNS, (seed) => solve({ ...FLAT, seed }, (_, id) => id)));
});

batchTheorem({ claim: `so it does in ${RUNS} runs in which low values are answered first`, source: 'derived' }, () => {
  const random = createRandom(2);
  const results = times(RUNS, (seed) => {
    const search = new ConvexSearch({ ...FLAT, seed });
    const values = times(FLAT.maxSamples, () => Math.exp(random.normal()));
    for (let trials = search.ask(12); trials.length > 0; trials = search.ask(12)) {
      const { id } = trials.reduce((a, b) => (values[b.id] < values[a.id] ? b : a));
      search.tell(id, values[id]);
    }
    return search.result;
  });
  expectCoverage(results);
});

batchTheorem(
  { claim: `a straight line raises the convexity alarm in at most δ of ${RUNS} runs`, source: 'derived' },
  () => {
    const noise = { kind: 'subgaussian', sigma: 1 };
    const alarms = times(
      RUNS,
      (seed) =>
        solve(
          { ...FLAT, noise },
          noisy((x) => x, 1, seed),
        ).convexityAlarm,
    );
    expect(alarms.filter(Boolean).length).toBeLessThanOrEqual(mostSuccesses(RUNS, RISK));
  },
);

batchTheorem({ claim: 'no run of luck that is likelier than δ rules a setting out', source: 'derived' }, () => {
  for (const wins of [10, 20, 40]) {
    // Of two equal settings, one wins so many comparisons in a row with a chance of just δ.
    const { samples } = solve({ domain: [0, 1], step: 1, tolerance: 0, confidence: 1 - 2 ** -wins }, (x) => x);
    expect(samples / 2).toBeGreaterThanOrEqual(wins);
  }
});
