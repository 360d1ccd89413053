import type { Sample, SearchResult } from '@theoremkit/bandit-convex';
import type { Interval } from '@theoremkit/core';
import type { TuneResult } from '@theoremkit/report';

export type Triple = readonly [number, number, number];

export interface StoredTrace {
  /** The trial's number, the setting and the value. */
  readonly measurements: readonly Triple[];
  /** The count of samples, and the ends of the interval from then on. */
  readonly intervals: readonly Triple[];
}

const MOST_MEASUREMENTS = 120;
const MOST_INTERVALS = 24;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** The course of a search, for the plots: a selection of bounded size, rounded. The search itself does not need it. */
export class Trace {
  readonly #measurements: Triple[];
  readonly #intervals: Triple[];
  /** The rank of the measurement that was last dropped. None that ranks after it can stay. */
  #cutoff = Infinity;

  constructor(stored?: StoredTrace) {
    this.#measurements = [...(stored?.measurements ?? [])];
    this.#intervals = [...(stored?.intervals ?? [])];
  }

  add({ id, x, value }: Sample, { samples, interval, settings }: SearchResult): void {
    if (rank(id) < this.#cutoff) this.#addMeasurement([id, round(x, 9), round(value, 5)]);
    this.#addInterval(samples, interval, settings.domain);
  }

  toJSON(): StoredTrace {
    return { measurements: this.#measurements, intervals: this.#intervals };
  }

  get forReport(): Pick<TuneResult, 'measurements' | 'intervals'> {
    return {
      measurements: this.#measurements.map(([id, x, value]) => ({ id, x, value })),
      intervals: this.#intervals.map(([samples, low, high]) => ({ samples, interval: [low, high] })),
    };
  }

  #addMeasurement(measurement: Triple): void {
    if (this.#measurements.push(measurement) <= MOST_MEASUREMENTS) return;
    const ranks = this.#measurements.map(([id]) => rank(id));
    this.#cutoff = Math.max(...ranks);
    this.#measurements.splice(ranks.indexOf(this.#cutoff), 1);
  }

  #addInterval(samples: number, [low, high]: Interval, domain: Interval): void {
    const intervals = this.#intervals;
    const [, lastLow, lastHigh] = intervals.at(-1) ?? [0, ...domain];
    if (low === lastLow && high === lastHigh) return;
    if (intervals.push([samples, low, high]) <= MOST_INTERVALS) return;
    // The slightest narrowing goes, which leaves the wider interval before it standing a little longer.
    const width = ([, from, to]: Triple): number => to - from;
    const shares = intervals.slice(1, -1).map((one, i) => width(one) / width(intervals[i]));
    intervals.splice(1 + shares.indexOf(Math.max(...shares)), 1);
  }
}

/** Spreads the kept trials evenly, but with more of the early ones, which alone show the function far from its optimum. */
function rank(id: number): number {
  return ((id * GOLDEN_RATIO) % 1) * Math.sqrt(id);
}

function round(value: number, digits: number): number {
  return Number.isInteger(value) && Math.abs(value) < 1e15 ? value : Number(value.toPrecision(digits));
}
