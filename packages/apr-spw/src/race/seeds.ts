import { createRandom } from '@theoremkit/core';

/** Servers differ in the seeds they take, and all take these. */
const SEED_COUNT = 2 ** 31;

/** A different seed for each of `count` rollouts, independent of the draw of probes. */
export function rolloutSeeds(seed: number, count: number): number[] {
  const random = createRandom(seed).stream('rollouts');
  const seeds = new Set<number>();
  while (seeds.size < count) seeds.add(random.integer(SEED_COUNT));
  return [...seeds];
}
