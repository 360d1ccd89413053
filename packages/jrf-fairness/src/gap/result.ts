import type { Interval, Label } from '@theoremkit/core';
import type { Estimator, Measure, RateName } from '../measures.js';
import type { AppliedNoise } from '../noise/channel.js';

/** One rate of one group. Each part is `null` if the group has no rows that it could be a share of. */
export interface GroupRate {
  /** Corrected for the noise. By chance it can lie outside 0 to 1; it is never clamped. */
  readonly value: number | null;
  readonly interval: Interval | null;
  /** In the rows as recorded. */
  readonly observed: number | null;
}

/** One group, with the rates that the measure compares. */
export interface GroupRates extends Readonly<Partial<Record<RateName, GroupRate>>> {
  readonly group: Label;
  /** The rows recorded in it. */
  readonly rows: number;
  /** Its true share of the weight, as estimated. */
  readonly share: number;
  readonly observedShare: number;
}

export interface FairnessGap {
  /** The highest corrected rate minus the lowest; of two rates, the larger such gap. `null` if one is undefined. */
  readonly gap: number | null;
  /** Holds the true gap at the given confidence. It covers the doubt of a verified sample, and of ranges of rates. */
  readonly interval: Interval | null;
  /** Why `gap` is `null`. */
  readonly reason: string | null;
  /** The gap in the rows as recorded. */
  readonly observedGap: number | null;
  /** Where the gap is. */
  readonly widest: { readonly rate: RateName; readonly highest: Label; readonly lowest: Label } | null;
  /** With two groups, the gap with a sign: the rate of `groups[1]` minus that of `groups[0]`. */
  readonly difference: number | null;
  readonly differenceInterval: Interval | null;
  /** If some flip rates are ranges, the least and the greatest `gap` within them. */
  readonly sensitivity: Interval | null;
  /** Against the true labels, as estimated. `null` without labels. */
  readonly accuracy: number | null;
  /** The share of all rows with a yes. */
  readonly positiveRate: number;
  /** Sorted by label. */
  readonly groups: readonly GroupRates[];
  readonly rows: number;
  readonly excludedRows: number;
  /** Whether the rows have `weights`. */
  readonly weighted: boolean;
  /** The name of what was audited. */
  readonly outcome: string;
  readonly groupNoise: AppliedNoise;
  readonly labelNoise: AppliedNoise | null;
  readonly settings: {
    readonly measure: Measure;
    readonly estimator: Estimator;
    readonly interval: 'normal' | 'hoeffding';
    readonly confidence: number;
    readonly weightsAreCounts: boolean;
  };
  readonly warnings: readonly string[];
}
