import fc from 'fast-check';
import { expect } from 'vitest';
import { estimateSamples } from '../../src/index.js';
import { median, mostSuccesses } from '../oracles/chance.js';
import { hinges } from '../oracles/hinges.js';
import { batchTheorem, noisy, solve, times } from '../support.js';

const RUNS = 100;
const NOISE_IN_GAPS = 2;

let batch: { cost: number; isRight: boolean }[] | undefined;

/** The cost, in units of H = σ²/Δ², of each of a fixed batch of convex functions. */
function hingeRuns() {
  batch ??= fc.sample(hinges, { seed: 31608, numRuns: RUNS }).map(({ f, gap, tolerance, minimiser, seed }) => {
    const sigma = NOISE_IN_GAPS * gap;
    const options = { domain: [0, 1], tolerance, noise: { kind: 'subgaussian', sigma }, maxSamples: 1e5 };
    const { samples, x, status } = solve(options, noisy(f, sigma, seed));
    const isRight = status === 'located' && Math.abs(x - minimiser) <= tolerance * (1 + 1e-9);
    return { cost: samples / NOISE_IN_GAPS ** 2, isRight };
  });
  return batch;
}

batchTheorem({ claim: `the answer is within ε on all but δ of ${RUNS} convex functions`, source: 'derived' }, () => {
  expect(hingeRuns().filter(({ isRight }) => !isRight).length).toBeLessThanOrEqual(mostSuccesses(RUNS, 0.05));
});

batchTheorem(
  { claim: `locating needs order Δ⁻² samples: ${RUNS} runs average over 4H·ln(1/(4δ(1 − δ)))`, source: 'paper' },
  () => {
    const { lowerBound } = estimateSamples({ gap: 1, sigma: 1 });
    expect(lowerBound).toBeCloseTo(4 * Math.log(1 / 0.19), 9);
    expect(hingeRuns().reduce((total, { cost }) => total + cost, 0) / RUNS).toBeGreaterThan(lowerBound);
  },
);

batchTheorem(
  {
    claim: `order Δ⁻² samples suffice: in ${RUNS} runs the median is under 200 H, and 99% under 1,000 H`,
    source: 'paper',
  },
  () => {
    const costs = hingeRuns().map(({ cost }) => cost);
    expect(median(costs)).toBeLessThan(200);
    expect(costs.filter((cost) => cost > 1000).length).toBeLessThanOrEqual(mostSuccesses(RUNS, 0.01));
  },
);

/** The median cost on s·|z| with σ = 1. Over 21 runs its standard error is about 12%. */
function costOnKink(slope, stop) {
  const options = { domain: [0, 1], noise: { kind: 'subgaussian', sigma: 1 }, ...stop };
  const runs = times(21, (seed) => {
    const f = (x) => slope * Math.abs(x - 0.2 - 0.029 * seed);
    const { samples, x } = solve(options, noisy(f, 1, seed));
    return { samples, regret: f(x) };
  });
  const tooHigh = runs.filter(({ regret }) => regret > (stop.valueTolerance ?? Infinity));
  expect(tooHigh.length).toBeLessThanOrEqual(mostSuccesses(runs.length, 0.05));
  return median(runs.map(({ samples }) => samples));
}

batchTheorem(
  {
    claim: 'separation: twice the slope makes locating 4 times cheaper, but simple regret costs η⁻² on any',
    source: 'paper',
  },
  () => {
    const saving = costOnKink(16, { tolerance: 0.01 }) / costOnKink(32, { tolerance: 0.01 });
    expect(saving).toBeGreaterThan(2.5);
    expect(saving).toBeLessThan(6.4);

    const cases = [
      [16, 0.5],
      [64, 0.5],
      [16, 1],
    ];
    const scaled = cases.map(([slope, valueTolerance]) => costOnKink(slope, { valueTolerance }) * valueTolerance ** 2);
    expect(Math.max(...scaled) / Math.min(...scaled)).toBeLessThan(2);
  },
);
