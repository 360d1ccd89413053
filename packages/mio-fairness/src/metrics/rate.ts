import type { Interval } from '@theoremkit/core';
import { criticalValue } from '@theoremkit/core/internal';

/** A figure with its interval, or the reason why there is none. */
export type Estimate =
  | { readonly value: number; readonly interval: Interval; readonly reason: null }
  | { readonly value: null; readonly interval: null; readonly reason: string };

/** `hits` out of `size`, in rows or weight. */
export type Rate = Estimate & { readonly hits: number; readonly size: number };

export interface Tally {
  readonly hits: number;
  readonly size: number;
  /** The sum of the squared weights of the people observed. */
  readonly squares: number;
}

export function undefinedEstimate(reason: string): Estimate {
  return { value: null, interval: null, reason };
}

export function rateOf(tally: Tally, confidence: number, reasonIfEmpty: string): Rate {
  const { hits, size } = tally;
  if (size === 0) return { ...undefinedEstimate(reasonIfEmpty), hits, size };
  return { value: hits / size, interval: wilsonInterval(tally, criticalValue(confidence)), reason: null, hits, size };
}

/** How many equally weighted people would be as informative (Kish, 1965). */
export function effectiveSize({ size, squares }: Omit<Tally, 'hits'>): number {
  return size > 0 ? Math.max(1, size * (size / Math.max(squares, Number.MIN_VALUE))) : 0;
}

/** Wilson's score interval, which stays within 0 and 1 and has a width even when every row agrees. */
export function wilsonInterval(tally: Tally, z: number): Interval {
  const rate = tally.hits / tally.size;
  const pull = (z * z) / effectiveSize(tally);
  const reach = Math.sqrt(pull * (rate * (1 - rate) + pull / 4));
  const [low, high] = [-reach, reach].map((side) => (rate + pull / 2 + side) / (1 + pull));
  return [rate === 0 ? 0 : low, rate === 1 ? 1 : high];
}

/** One rate over another that is positive, with the interval that their own intervals imply (Donner and Zou, 2012). */
export function ratioOf(rate: Rate, reference: Rate): Estimate {
  if (rate.value === null) return undefinedEstimate(rate.reason);
  if (!reference.value) return undefinedEstimate('No group to compare with has a rate above 0.');
  const product = rate.value * reference.value;
  const [ownLow, ownHigh] = rate.interval.map((end) => end * (2 * rate.value - end));
  const [otherLow, otherHigh] = reference.interval.map((end) => end * (2 * reference.value - end));
  const root = (own: number, other: number): number => product + Math.sqrt(Math.max(0, product ** 2 - own * other));
  return {
    // One division, so that 3 of 5 against 3 of 4 is 0.8 exactly.
    value: (rate.hits * reference.size) / (rate.size * reference.hits),
    interval: [ownLow && ownLow / root(ownLow, otherHigh), root(ownHigh, otherLow) / otherLow],
    reason: null,
  };
}
