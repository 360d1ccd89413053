// The change in a rate between two measurements of the same items.

import { createRandom, dot, type Interval, type Random } from '@theoremkit/core';
import { criticalValue, drawMultiplicities, mean, percentile, sum } from '@theoremkit/core/internal/numeric';
import { type OptionRules, rule } from '@theoremkit/core/internal/options';
import { upperTail } from '../statistics/binomial.js';
import { clamp, standardError } from '../statistics/mean.js';

export interface BootstrapOptions {
  /** Default: 0.95. */
  confidence?: number;
  /** The size of the bootstrap, where one is needed. Default: 2,000. */
  resamples?: number;
  /** Default: 0. */
  seed?: number;
}

export const BOOTSTRAP_RULES: OptionRules<BootstrapOptions> = {
  confidence: rule.confidence,
  resamples: rule.integer(100, 100_000),
  seed: rule.seed,
};

export interface Shift {
  readonly items: number;
  /** The mean change of an item. */
  readonly shift: number;
  readonly interval: Interval;
  /** `null` for a single item. */
  readonly standardError: number | null;
  /** Two-sided, of no change. */
  readonly pValue: number;
  /** `null` unless both the interval and the test rule out chance. */
  readonly direction: 'up' | 'down' | null;
  /** How many items went down, and how many up: b and c in McNemar's test. */
  readonly fell: number;
  readonly rose: number;
  /** `exact` if every change is −1, 0 or 1: McNemar's test and Agresti and Min's interval. Otherwise items are resampled. */
  readonly method: 'exact' | 'bootstrap';
}

/** Agresti and Min (2005) add half an item to each cell of the paired table. */
const PSEUDO_CHANGES = [-1, 0, 0, 1];

export function measureShift(changes: Float64Array, options: BootstrapOptions): Shift {
  const { confidence = 0.95, resamples = 2000, seed = 0 } = options;
  const items = changes.length;
  const [fell, rose] = [-1, 1].map((sign) => changes.filter((change) => sign * change > 1e-12).length);
  const isExact = changes.every(Number.isInteger);
  const random = createRandom(seed);
  const interval = isExact
    ? agrestiMin(fell, rose, items, confidence)
    : bootstrapInterval(changes, resamples, confidence, random);
  const pValue = isExact ? mcNemar(fell, rose) : signFlipTest(changes, resamples, random.stream('signs'));
  const isClear = pValue <= 1 - confidence && (interval[0] > 0 || interval[1] < 0);
  return {
    items,
    shift: mean(changes),
    interval,
    standardError: items > 1 ? standardError(changes) : null,
    pValue,
    direction: isClear ? (interval[0] > 0 ? 'up' : 'down') : null,
    fell,
    rose,
    method: isExact ? 'exact' : 'bootstrap',
  };
}

function mcNemar(fell: number, rose: number): number {
  return Math.min(1, 2 * upperTail(Math.max(fell, rose), fell + rose, 0.5));
}

function agrestiMin(fell: number, rose: number, items: number, confidence: number): Interval {
  const size = items + 2;
  const centre = (rose - fell) / size;
  const margin = (criticalValue(confidence) * Math.sqrt(fell + rose + 1 - (rose - fell) ** 2 / size)) / size;
  return [clamp(centre - margin, [-1, 1]), clamp(centre + margin, [-1, 1])];
}

/** The same two pseudo-items keep a few items that happen to agree from giving an interval of no width. */
function bootstrapInterval(changes: Float64Array, resamples: number, confidence: number, random: Random): Interval {
  const size = changes.length + 2;
  // They turn with the data, so that swapping the conditions mirrors the interval exactly.
  const turn = Math.sign(changes.find((change) => change !== 0) ?? 1);
  const means = new Float64Array(resamples).map(() => {
    let total = 0;
    for (let k = 0; k < size; k++) {
      const half = Math.floor(2 * size * random.float());
      total += half < 4 ? turn * PSEUDO_CHANGES[half] : changes[(half >> 1) - 2];
    }
    return total / size;
  });
  return percentileInterval(means, confidence);
}

/** McNemar's test for changes of any size: without a shift, each is as likely to have had the other sign. */
function signFlipTest(changes: Float64Array, resamples: number, random: Random): number {
  const moved = changes.filter((change) => change !== 0);
  const observed = Math.abs(sum(moved)) - 1e-9;
  let asLarge = 0;
  for (let done = 0; done < resamples; done++) {
    let total = 0;
    for (let k = 0; k < moved.length; k++) total += random.float() < 0.5 ? moved[k] : -moved[k];
    if (Math.abs(total) >= observed) asLarge++;
  }
  return (asLarge + 1) / (resamples + 1);
}

/** The means of these `columns`, each with a value for every item, in each resample of the items. */
export function resampleMeans(
  columns: readonly Float64Array[],
  { resamples = 2000, seed = 0 }: BootstrapOptions,
): number[][] {
  const random = createRandom(seed).stream('means');
  return Array.from({ length: resamples }, () => {
    const times = drawMultiplicities(random, columns[0].length);
    return columns.map((column) => dot(times, column) / times.length);
  });
}

export function percentileInterval(values: Float64Array, confidence: number): Interval {
  return [percentile(values, (1 - confidence) / 2), percentile(values, (1 + confidence) / 2)];
}
