// A score test of whether residuals still depend on some functions, in O(Np), where a fit takes O(Np²). Φᵀr is summed over
// runs of rows, and the statistic is a self-normalised U-statistic of those sums. So it allows for uneven orientations,
// uneven noise and correlation in time.
import { gram, transpose } from '@theoremkit/core';
import type { Poll } from '@theoremkit/core/internal/work';
import { type Block, sizeOf } from '../basis/blocks.js';
import { correlate } from '../basis/expansion.js';
import type { Shape } from '../basis/shape.js';
import { type Sample, slice } from '../sample.js';
import { runsOf } from './losses.js';

const RUNS = 24;
/** In standard errors. Chance exceeds it once in 200 at worst, if the functions are nearly collinear. */
const THRESHOLD = 5;

/** The shapes whose blocks, among these, the residuals in `targets` depend on. */
export function shapesWithSignal(blocks: readonly Block[], residuals: Sample, poll?: Poll): Shape[] {
  const groups = new Map<string, Block[]>();
  for (const block of blocks) {
    const key = [block.invariant, block.bodyOrder, block.bandwidth].join();
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(block);
  }
  const ordered = [...groups.values()].flat();
  const sums = runsOf(residuals.count, RUNS).map(([from, below]) => {
    const run = slice(residuals, from, below);
    return correlate(ordered, run, run.targets, poll);
  });
  let end = 0;
  return [...groups.values()].flatMap((group) => {
    const start = end;
    end += sizeOf(group);
    const { rows, values } = gram(transpose(sums.map((run) => run.subarray(start, end))));
    const pairs = values.filter((_, k) => k % rows > k / rows);
    return pairs.reduce((a, b) => a + b, 0) > THRESHOLD * Math.hypot(...pairs) ? [group[0]] : [];
  });
}
