import type { Interval } from '@theoremkit/core';
import { incompleteBeta, logGamma } from '@theoremkit/core/internal/numeric';
import { bisect } from './bisect.js';

export function logChoose(n: number, k: number): number {
  return logGamma(n + 1) - logGamma(k + 1) - logGamma(n - k + 1);
}

/** P(X ≥ events) for a binomial X. It is continued smoothly to fractional counts. */
export function upperTail(events: number, trials: number, chance: number): number {
  return events <= 0 ? 1 : incompleteBeta(chance, events, trials - events + 1);
}

/** Clopper and Pearson's interval, which misses on each side with a chance of at most `error / 2`. */
export function clopperPearson(events: number, trials: number, error: number): Interval {
  const least = (count: number): number => bisect(0, 1, (chance) => upperTail(count, trials, chance) < error / 2);
  return [least(events), 1 - least(trials - events)];
}
