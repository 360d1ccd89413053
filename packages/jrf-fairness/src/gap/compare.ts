import type { Interval } from '@theoremkit/core';
import { type Estimator, type Measure, RATES_OF, type RateName } from '../measures.js';
import { quotient, type Ratio } from './estimates.js';
import { hoeffdingBounds, normalBounds, within } from './intervals.js';
import { type Evidence, groupRates, undefinedRate } from './rates.js';

export interface Method {
  readonly measure: Measure;
  readonly estimator: Estimator;
  readonly interval: 'normal' | 'hoeffding';
  readonly confidence: number;
  readonly effectiveRows: number;
}

export interface Bounded {
  readonly value: number;
  readonly interval: Interval;
}

/** Two groups' difference in one rate: that of `second` minus that of `first`. */
export interface Difference extends Bounded {
  readonly rate: RateName;
  readonly first: number;
  readonly second: number;
}

/** The groups' rates under one pair of noise matrices. */
export interface Comparison {
  /** By the measure's rates, then by group. */
  readonly rates: readonly (readonly (Bounded | null)[])[];
  /** Of every pair of groups in every rate. Empty if some rate is undefined. */
  readonly differences: readonly Difference[];
  readonly gap: Bounded | null;
  readonly reason: string | null;
}

export function compare(evidence: Evidence, method: Method): Comparison {
  const names = RATES_OF[method.measure];
  const ratios = names.map((name) => groupRates(evidence, name, method.estimator));
  const groups = ratios[0].length;
  const bounds =
    method.interval === 'normal'
      ? normalBounds(evidence, method.confidence, (names.length * groups * (groups - 1)) / 2)
      : hoeffdingBounds(evidence, method.confidence, names.length * groups, method.effectiveRows);
  const rates = ratios.map((row) =>
    row.map((rate) => rate && { value: quotient(rate), interval: within(bounds.rate(rate), 0, 1) }),
  );
  const lacking = ratios.findIndex((row) => row.includes(null));
  if (lacking >= 0) {
    const reason = undefinedRate(evidence.channels, names[lacking], ratios[lacking].indexOf(null));
    return { rates, differences: [], gap: null, reason };
  }

  const differences = (ratios as Ratio[][]).flatMap((row, r) =>
    row.flatMap((later, second) =>
      row.slice(0, second).map((earlier, first) => ({
        rate: names[r],
        first,
        second,
        value: quotient(later) - quotient(earlier),
        interval: within(bounds.difference(later, earlier), -1, 1),
      })),
    ),
  );
  // The gap is the largest difference in size, so bounds that hold for all differences at once bound it too.
  const largest = (size: (difference: Difference) => number): number => Math.max(0, ...differences.map(size));
  const interval: Interval = [
    largest(({ interval: [low, high] }) => Math.max(low, -high)),
    largest(({ interval: [low, high] }) => Math.max(high, -low)),
  ];
  return { rates, differences, gap: { value: largest(({ value }) => Math.abs(value)), interval }, reason: null };
}
