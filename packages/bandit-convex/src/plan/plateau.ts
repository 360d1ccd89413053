import { clamp } from '../axis.js';
import type { SearchSettings } from '../options.js';
import { steadyProbes } from './choose-probes.js';
import { type Observations, tallyOf } from './observations.js';
import type { Outlook } from './outlook.js';

/** Exact ties, as among settings that all take a penalty, show no way down. Only the stop on value can use them. */
export function isPlateau(probes: readonly number[], seen: Observations, { valueTolerance }: SearchSettings): boolean {
  return valueTolerance === null && tallyOf(seen, probes)?.heights.every((height) => height === 0) === true;
}

/** The steady probes, unless they tie. Then a setting that did well before joins them, or failing that they roam. */
export function fallbackProbes(outlook: Outlook, comparisons: number): number[] {
  const { interval, observations, problem } = outlook;
  const ties = (probes: readonly number[]): boolean => isPlateau(probes, observations, problem.settings);
  const steady = steadyProbes(interval, problem.axis);
  if (!ties(steady)) return steady;
  const winner = latestWinner(outlook);
  const withWinner = [...new Set([steady[0], winner ?? steady[1], steady[steady.length - 1]])].sort((a, b) => a - b);
  return ties(withWinner) ? roamingProbes(outlook, comparisons) : withWinner;
}

/** The lowest probe of the latest tally that has no tie for the lead, among those that are not ruled out. */
function latestWinner({ observations, interval: [low, high] }: Outlook): number | undefined {
  return observations.tallies
    .map(({ probes, heights }) => probes.filter((_, i) => heights[i] === Math.min(...heights)))
    .findLast((lowest) => lowest.length === 1 && lowest[0] >= low && lowest[0] <= high)?.[0];
}

/** Ever different probes: the outer two look for a way down near the ends, and the middle one anywhere between. */
function roamingProbes({ interval, problem: { axis } }: Outlook, comparisons: number): number[] {
  const probes = steadyProbes(interval, axis, ((comparisons * Math.SQRT2) % 1) ** 3);
  if (probes.length < 3) return probes;
  const [first, , last] = probes;
  const middle = axis.move(first, axis.distance(first, last) * ((comparisons * Math.sqrt(3)) % 1));
  return [...new Set([first, clamp(middle, axis.above(first), axis.below(last)), last])];
}
