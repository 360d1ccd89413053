import type { Interval, Label } from '@theoremkit/core';
import { formatPercent, formatQuantity } from '@theoremkit/core/internal/text';
import { decimals, NONE, nameOf } from '../leaderboard/figures.js';
import { type Axis, percentTick } from '../plot/scale.js';

/** Scores from 0 to 1 are shown as percentages, and their differences as points. */
export interface Units {
  score(value: number): string;
  /** A difference, without its unit. */
  size(value: number): string;
  readonly unit: string;
  /** Follows a score that is no percentage. */
  readonly scale: string;
  readonly format: Axis['format'];
}

export const SHARES: Units = {
  score: formatPercent,
  size: (value) => decimals(100 * value, 1),
  unit: ' points',
  scale: '',
  format: percentTick,
};

export function unitsOf([low, high]: Interval): Units {
  const plain = (value: number): string => formatQuantity(value);
  const scale = ` on a scale of ${plain(low)} to ${plain(high)}`;
  return low === 0 && high === 1 ? SHARES : { score: plain, size: plain, unit: '', scale, format: undefined };
}

export function percentOrNone(share: number | null): string {
  return share === null ? NONE : formatPercent(share);
}

export function groupName(label: Label | null): string {
  return label === null ? '(missing)' : nameOf(label);
}
