import { ConvexSearch, type Noise } from '@theoremkit/bandit-convex';
import { createRandom } from '@theoremkit/core';
import { type Result, result } from '../result.js';
import { quantile } from './instances.js';

const STRETCH = 10_000;
const STRETCHES = 1000;
const MOST_BYTES = 10_000;
const NOISES: readonly Noise[] = [
  { kind: 'ordered' },
  { kind: 'subgaussian', sigma: 0.05 },
  { kind: 'bounded', min: -0.05, max: 1 },
];

/** Ten million samples of a search that is too fine to end. The times include making the samples. */
export async function* longRun(): AsyncGenerator<Result> {
  for (const noise of NOISES) {
    const search = new ConvexSearch({ domain: [0, 1], tolerance: 1e-6, noise });
    const random = createRandom(1);
    const times: number[] = [];
    let [samples, bytes] = [0, 0];
    while (times.length < STRETCHES) {
      const start = performance.now();
      while (samples < STRETCH * (times.length + 1)) {
        const trials = search.ask();
        if (trials.length === 0) throw new Error(`The search ended after ${samples} samples.`);
        for (const { id, x } of trials) search.tell(id, (x - 0.3) ** 2 + (random.float() - 0.5) / 10);
        samples += trials.length;
      }
      times.push(((performance.now() - start) * 1000) / STRETCH);
      bytes = Math.max(bytes, JSON.stringify(search).length);
    }
    const [first, last] = [times.slice(0, STRETCHES / 10), times.slice(-STRETCHES / 10)].map((part) =>
      quantile(part, 0.5),
    );
    yield result({
      case: `the tenth million samples, ${noise.kind}`,
      peer: 'the first million',
      ratio: first / last,
      // Constant, but for the machine's noise.
      target: 0.8,
      detail: `${last.toFixed(2)} µs and ${first.toFixed(2)} µs a sample`,
    });
    yield result({
      case: `largest saved state, ${noise.kind}`,
      peer: '10 kB',
      ratio: MOST_BYTES / bytes,
      target: 1,
      detail: `${bytes} bytes`,
    });
  }
}
