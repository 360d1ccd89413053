import { sum } from '@theoremkit/core/internal';
import { clamp } from '../axis.js';
import type { Noise } from '../options.js';

/** What `count` comparisons of the same probes came to. */
export interface Tally {
  readonly probes: readonly number[];
  readonly count: number;
  /** The mean value at each probe, less that at the first. Only differences are kept, so slow drift cancels. */
  readonly heights: readonly number[];
}

/** A summary of the measurements, of bounded size. It guides the probes and stakes; the certificate never trusts it. */
export interface Observations {
  /** The latest last. */
  tallies: Tally[];
  /** The latest comparisons, which are not yet in a tally, and their probes. */
  recent: (readonly number[])[];
  recentProbes: readonly number[] | null;
  /** The variance of the noise in a difference of two values, ignoring outliers under `ordered` noise. */
  variance: number;
  /** The median size of that noise, where it is not 0. */
  spread: number;
  /** How many differences those two estimates have seen. */
  seen: number;
}

const MOST_TALLIES = 16;
/** Comparisons are summed up in groups of this many, whose median shows which of them are outliers. */
const GROUP_SIZE = 9;
/** Noise is clipped at this many spreads, which loses 6% on normal noise and tames any tail. */
export const CLIP_SPREADS = 1.8;
/** For normal noise clipped in that way, the share of the variance that is left. */
const CLIPPED_VARIANCE = 0.62;
/** The estimates of the noise rest mostly on the last fifth of the samples. */
const RECENCY = 5;

export function noObservations(): Observations {
  return { tallies: [], recent: [], recentProbes: null, variance: 0, spread: 0, seen: 0 };
}

export function sameProbes(a: readonly number[], b: readonly number[] | null): boolean {
  return a === b || (a.length === b?.length && a.every((probe, i) => probe === b[i]));
}

export function tallyOf({ tallies }: Observations, probes: readonly number[]): Tally | undefined {
  return tallies.findLast((tally) => sameProbes(tally.probes, probes));
}

/** A difference in a tally is taken seriously beyond this. `variance` is that of one comparison. */
export function marginOfError({ count }: Tally, variance: number): number {
  return 2.5 * Math.sqrt(variance / count);
}

export function observe(seen: Observations, probes: readonly number[], values: readonly number[], noise: Noise): void {
  if (!sameProbes(probes, seen.recentProbes)) sumUpRecent(seen, noise);
  seen.recentProbes = probes;
  if (seen.recent.push(values) >= GROUP_SIZE) sumUpRecent(seen, noise);
}

export function sumUpRecent(seen: Observations, noise: Noise): void {
  const { recent, recentProbes: probes } = seen;
  if (recent.length === 0 || !probes) return;
  if (noise.kind !== 'subgaussian') learnNoise(seen, noise.kind === 'ordered');
  const meanRise = (to: number): number => {
    const rises = recent.map((values) => values[to] - values[to - 1]);
    return noise.kind === 'ordered' ? clippedMean(rises, CLIP_SPREADS * seen.spread) : sum(rises) / rises.length;
  };
  const earlier = tallyOf(seen, probes);
  const count = recent.length + (earlier?.count ?? 0);
  let height = 0;
  const heights = probes.map((_, i) => {
    if (i > 0) height += meanRise(i);
    const before = earlier?.heights[i] ?? 0;
    return before + ((height - before) * recent.length) / count;
  });
  seen.tallies = [...seen.tallies.filter((tally) => tally !== earlier), { probes, count, heights }].slice(
    -MOST_TALLIES,
  );
  seen.recent = [];
}

/** The variance of the noise in a difference of two values, as far as it is known. */
export function differenceVariance({ variance, seen }: Observations, noise: Noise): number {
  if (noise.kind === 'subgaussian') return 2 * noise.sigma ** 2;
  // Rare events may not have shown yet, so one of half the range is imagined.
  return noise.kind === 'bounded' ? variance + (noise.max - noise.min) ** 2 / (4 * (seen + 1)) : variance;
}

/** Two values at one probe differ by noise alone. The latest count most, as noise may shrink towards the best setting. */
function learnNoise(seen: Observations, ignoreOutliers: boolean): void {
  const { recent } = seen;
  const sizes: number[] = [];
  for (let i = 1; i < recent.length; i++) {
    for (let j = 0; j < recent[i].length; j++) sizes.push(Math.abs(recent[i][j] - recent[i - 1][j]));
  }
  if (sizes.length === 0) return;
  seen.seen += sizes.length;
  const weight = Math.min(1, (RECENCY * sizes.length) / seen.seen);
  const nonzero = ignoreOutliers ? sizes.filter((size) => size > 0) : [];
  if (nonzero.length > 0) {
    const spread = median(nonzero);
    seen.spread = seen.spread > 0 ? seen.spread * (spread / seen.spread) ** weight : spread;
  }
  const limit = ignoreOutliers ? CLIP_SPREADS * seen.spread : Infinity;
  const meanSquare = sum(sizes.map((size) => Math.min(size, limit) ** 2)) / sizes.length;
  seen.variance += weight * (meanSquare / (ignoreOutliers ? CLIPPED_VARIANCE : 1) - seen.variance);
}

function clippedMean(values: readonly number[], limit: number): number {
  const centre = median(values);
  return sum(values.map((value) => clamp(value, centre - limit, centre + limit))) / values.length;
}

function median(values: readonly number[]): number {
  const sorted = Float64Array.from(values).sort();
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
