import { packedLength } from '../geometry/symmetric.js';
import type { Biquads } from '../kernels/biquads.js';
import type { Signals } from '../recording.js';
import { butterworth, FilterRoom } from '../signal/band-pass.js';
import { writeCovariances } from '../signal/covariance.js';
import { Welch } from '../signal/welch.js';
import { dropoutLength, markDropouts } from './dead-channels.js';
import { ARTEFACT, JOIN, type Span } from './pieces.js';
import { framingOf, type Recipe, type Samples } from './recipe.js';

/** All that is kept of a window: a covariance for each band, or its log band powers. `null` if it is unusable. */
export interface Cut {
  readonly start: number;
  readonly values: Float32Array | null;
}

/** No voltage is as large, and its square still fits a 32-bit float. */
const LARGEST_SAMPLE = 1e15;
/** A band without power counts as this share of the window's largest, so that it has a logarithm. */
const LEAST_POWER = 1e-12;

export function windowSize({ method, channels, bands }: Recipe): number {
  return bands.length * (method === 'band-power' ? channels.length : packedLength(channels.length));
}

/** Each band's covariance in a window's values. */
export function inBand(values: Float32Array, band: number, { bands }: Recipe): Float32Array {
  const size = values.length / bands.length;
  return bands.length === 1 ? values : values.subarray(band * size, (band + 1) * size);
}

/** Filters pieces and cuts them into windows, in one buffer for all recordings. */
export class Cutter {
  readonly #recipe: Recipe;
  readonly #filters: Biquads[];
  readonly #welch: Welch | undefined;
  readonly #room = new FilterRoom();

  constructor(recipe: Recipe) {
    const { method, bands, sampleRate } = recipe;
    this.#recipe = recipe;
    this.#filters = bands.map((band) => butterworth(band, sampleRate));
    this.#welch = method === 'band-power' ? new Welch(bands, sampleRate, framingOf(recipe).length) : undefined;
  }

  /** The windows of each piece. Those that touch a dropout, an artefact or a missing sample have no values. */
  cut(recording: Signals, samples: readonly Samples[], pieces: readonly Span[]): Cut[][] {
    const { length, step } = framingOf(this.#recipe);
    const { gaps = [], events = [], sampleRate } = recording;
    const joins = [...gaps, ...events.filter(({ label }) => JOIN.test(String(label))).map(({ start }) => start)];
    const breaks = joins.map((seconds) => Math.round(seconds * sampleRate)).sort((a, b) => a - b);
    const spoilt = spoiltSamples(recording, samples);
    const dropout = Math.min(length, dropoutLength(sampleRate));
    return pieces.map((piece) =>
      splitAt(piece, breaks).flatMap((span) => {
        const starts = Array.from(
          { length: Math.floor((span.to - span.from - length) / step) + 1 },
          (_, i) => span.from + i * step,
        );
        markDropouts(samples, span, dropout, spoilt);
        const found = new Map<number, Float32Array>();
        for (const run of cleanRuns(span, spoilt, length)) {
          const usable = starts.filter((start) => start >= run.from && start + length <= run.to);
          if (usable.length === 0) continue;
          for (const [i, values] of this.#describe(samples, run, usable).entries()) found.set(usable[i], values);
        }
        return starts.map((start) => ({ start, values: found.get(start) ?? null }));
      }),
    );
  }

  #describe(samples: readonly Samples[], { from, to }: Span, starts: readonly number[]): Float32Array[] {
    const recipe = this.#recipe;
    const size = windowSize(recipe);
    const all = new Float32Array(starts.length * size);
    const windows = starts.map((_, i) => all.subarray(i * size, (i + 1) * size));
    if (this.#welch) {
      for (const [w, powers] of this.#welch.powers(samples, starts).entries()) {
        let least = LEAST_POWER * 1e-30;
        for (let i = 0; i < size; i++) least = Math.max(least, LEAST_POWER * powers[i]);
        for (let i = 0; i < size; i++) windows[w][i] = Math.log(Math.max(powers[i], least));
      }
      return windows;
    }
    const pieces = samples.map((signal) => signal.subarray(from, to));
    const shifted = starts.map((start) => start - from);
    for (const [band, filter] of this.#filters.entries()) {
      writeCovariances(
        this.#room.filter(filter, pieces),
        shifted,
        framingOf(recipe),
        windows.map((values) => inBand(values, band, recipe)),
      );
    }
    return windows;
  }
}

/** 1 where any channel lacks a sample, or an artefact is marked. */
function spoiltSamples({ events = [], sampleRate }: Signals, samples: readonly Samples[]): Uint8Array {
  const spoilt = new Uint8Array(samples[0].length);
  for (const signal of samples) markMissing(signal, spoilt);
  for (const { label, start, duration = 0 } of events) {
    if (!ARTEFACT.test(String(label))) continue;
    const [from, to] = [start, start + duration].map((seconds) => Math.max(0, Math.round(seconds * sampleRate)));
    spoilt.fill(1, from, to);
  }
  return spoilt;
}

function markMissing(signal: Samples, spoilt: Uint8Array): void {
  const size = (t: number): number => Math.abs(signal[t]);
  // Four at a time, until any is in doubt.
  let t = 0;
  while (t + 4 <= signal.length && size(t) + size(t + 1) + size(t + 2) + size(t + 3) < LARGEST_SAMPLE) t += 4;
  for (; t < signal.length; t++) if (!(size(t) < LARGEST_SAMPLE)) spoilt[t] = 1;
}

function splitAt({ from, to }: Span, breaks: readonly number[]): Span[] {
  const ends = [from, ...breaks.filter((at) => at > from && at < to), to];
  return ends.slice(1).map((end, i) => ({ from: ends[i], to: end }));
}

/** The unspoilt stretches that can hold a window. Each is filtered alone, as one NaN would spread over all. */
function cleanRuns({ from, to }: Span, spoilt: Uint8Array, least: number): Span[] {
  const runs: Span[] = [];
  const within = spoilt.subarray(0, to);
  for (let start = within.indexOf(0, from); start >= 0; ) {
    const next = within.indexOf(1, start);
    const end = next < 0 ? to : next;
    if (end - start >= least) runs.push({ from: start, to: end });
    start = within.indexOf(0, end);
  }
  return runs;
}
