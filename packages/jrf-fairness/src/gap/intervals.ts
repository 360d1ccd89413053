import type { Interval } from '@theoremkit/core';
import { criticalValue } from '@theoremkit/core/internal';
import type { SampledMatrix } from '../noise/channel.js';
import { covariance, type Estimate, quotient, type Ratio, subtract } from './estimates.js';
import type { Evidence } from './rates.js';

/** One way to bound rates. The bounds of all `differences` hold together at the given confidence. */
export interface Bounds {
  rate(rate: Ratio): Interval;
  difference(first: Ratio, second: Ratio): Interval;
}

/** Fieller's intervals, which stay honest where noise leaves a group's share in doubt and ± z·SE does not. */
export function normalBounds({ cells, channels }: Evidence, confidence: number, differences: number): Bounds {
  const between = (a: Estimate, b: Estimate): number => covariance(a, b, cells, channels);
  // The r with (top − r·bottom)² ≤ z² · Var(top − r·bottom), which is a quadratic in r.
  const fieller = ({ numerator: top, denominator: bottom }: Ratio, z: number, least: number): Interval => {
    const a = bottom.value ** 2 - z * z * between(bottom, bottom);
    const b = top.value * bottom.value - z * z * between(top, bottom);
    const c = top.value ** 2 - z * z * between(top, top);
    const root = Math.sqrt(Math.max(0, b * b - a * c));
    const [low, high] = [(b - root) / a, (b + root) / a];
    if (a > 0) return [low, high];
    // The bottom could be 0, so the r are all those outside a hole. One side of it may have no possible value.
    const estimate = top.value / bottom.value;
    if (root > 0 && high < least && estimate >= low) return [low, Infinity];
    if (root > 0 && low > 1 && estimate <= high) return [-Infinity, high];
    return [-Infinity, Infinity];
  };
  const [alone, together] = [confidence, 1 - (1 - confidence) / differences].map(criticalValue);
  return {
    rate: (rate) => fieller(rate, alone, 0),
    difference: (first, second) => fieller(subtract(first, second), together, -1),
  };
}

/**
 * Bounds that hold for any number of rows. With b a row's weight in a rate R, the terms b·(outcome − R) have mean 0
 * and a range no wider than that of b, so Hoeffding's inequality bounds their average, which is the rate's error
 * times its denominator.
 */
export function hoeffdingBounds(evidence: Evidence, confidence: number, rates: number, rows: number): Bounds {
  const { cells, channels, kind } = evidence;
  const sampled = [...channels.group.samples, ...channels.label.samples];
  const risk = (1 - confidence) / (1 + sampled.length + (cells.secondPhase ? 1 : 0));
  // Sampled weights may depend on these very rows, so the bound must then hold for every subset of the cells at once.
  const subsets = sampled.length > 0 ? cells.mass.length * Math.LN2 : 0;
  const exponent = (Math.log((2 * rates) / risk) + subsets) / 2;
  const { squaredWeights = 0, unverifiedShare = 0 } = cells.secondPhase ?? {};
  const deviation = Math.sqrt(exponent / rows) + Math.sqrt(exponent * squaredWeights) + unverifiedShare;
  const misjudged = sampled.reduce((total, sample) => total + matrixError(sample, risk), 0);
  const outcomeRange = kind === 'labels' ? spanWithZero(channels.label.inverse.map((row) => row[1])) : 1;

  const radius = ({ denominator }: Ratio): number =>
    (spanWithZero(denominator.slopes[0]) * outcomeRange * (deviation + misjudged)) / denominator.value;
  const around = (value: number, reach: number): Interval => [value - reach, value + reach];
  return {
    rate: (rate) => around(quotient(rate), radius(rate)),
    difference: (first, second) => around(quotient(first) - quotient(second), radius(first) + radius(second)),
  };
}

/** The most total variation between any row of a sampled matrix and the true one, but for a chance of `risk`. */
function matrixError({ verifiedRows, matrix: { length } }: SampledMatrix, risk: number): number {
  const fewest = Math.min(...verifiedRows);
  return Math.sqrt(Math.log((length * (2 ** length - 2)) / risk) / (2 * fewest));
}

function spanWithZero(values: Iterable<number>): number {
  return Math.max(0, ...values) - Math.min(0, ...values);
}

/** The part of `interval` that the true value can be in, or the nearest end if there is none. */
export function within(interval: Interval, least: number, most: number): Interval {
  const [low, high] = interval.map((end) => Math.min(most, Math.max(least, end)));
  return [low, high];
}

/** The narrowest interval that holds them all. */
export function hull(intervals: readonly Interval[]): Interval {
  return intervals.reduce((a, b) => [Math.min(a[0], b[0]), Math.max(a[1], b[1])]);
}
