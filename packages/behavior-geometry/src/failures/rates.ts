import type { Interval, Label } from '@theoremkit/core';
import { sum } from '@theoremkit/core/internal/numeric';
import { clopperPearson } from '../statistics/binomial.js';

export interface Rate {
  readonly items: number;
  /** An item with mixed attempts counts fractionally. */
  readonly events: number;
  readonly rate: number;
  /** Clopper and Pearson's. */
  readonly interval: Interval;
}

/** The highest of several rates. */
export interface WorstRate<Name = Label | null> {
  /** Where the highest rate was seen, and that rate. As the largest of several noisy ones, it tends to be too high. */
  readonly at: Name;
  readonly rate: number;
  /** For the highest true rate, wherever that is. */
  readonly interval: Interval;
  /** All that may have it, from the highest rate down. If there is only one, chance is ruled out. */
  readonly contenders: readonly Name[];
}

export function rateOf(shares: readonly number[], error: number): Rate {
  const [events, items] = [sum(shares), shares.length];
  return { items, events, rate: events / items, interval: clopperPearson(events, items, error) };
}

/** By Bonferroni's inequality all intervals hold at once, and then so do their largest ends for the largest rate. */
export function worstOf<Name>(names: readonly Name[], rates: readonly Rate[], confidence: number): WorstRate<Name> {
  const bounded = rates
    .map(({ events, items, rate }, k) => ({
      name: names[k],
      rate,
      ends: clopperPearson(events, items, (1 - confidence) / rates.length),
    }))
    .sort((a, b) => b.rate - a.rate);
  const [low, high] = [0, 1].map((end) => bounded.reduce((most, { ends }) => Math.max(most, ends[end]), 0));
  const contenders = bounded.filter(({ ends }) => ends[1] >= low).map(({ name }) => name);
  return { at: bounded[0].name, rate: bounded[0].rate, interval: [low, high], contenders };
}
