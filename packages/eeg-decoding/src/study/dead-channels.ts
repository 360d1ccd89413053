// A dead channel differs from a live one far more than any two states do, so it would decide every label.

import type { Span } from './pieces.js';
import { LEAST_SAMPLES, type Samples } from './recipe.js';

/** No live signal stands still for as long. */
const DROPOUT_SECONDS = 0.5;
/** Of the median channel's range. Rounding noise is below it, and an electrode beside the reference well above. */
const LEAST_RANGE = 0.01;
const PROBES = 32;
/** Of the channels. Beyond it, losing the damaged recordings costs less. */
const MOST_LEFT_OUT = 0.25;

export function dropoutLength(sampleRate: number): number {
  return Math.round(Math.max(LEAST_SAMPLES, DROPOUT_SECONDS * sampleRate));
}

/** Whether four samples of each channel show that all live, as they nearly always do. */
function lookAlive(samples: readonly Samples[], from: number, length: number): boolean {
  // Uneven places, so that no rhythm is met at one phase only.
  const a = from + Math.floor(0.19 * length);
  const b = from + Math.floor(0.53 * length);
  const c = from + Math.floor(0.97 * length);
  let least = Infinity;
  let most = 0;
  for (let i = 0; i < samples.length; i++) {
    const signal = samples[i];
    const first = signal[from];
    const size = Math.abs(signal[a] - first) + Math.abs(signal[b] - first) + Math.abs(signal[c] - first);
    least = Math.min(least, size);
    most = Math.max(most, size);
  }
  return least > 2 * LEAST_RANGE * most;
}

/** The channels that are flat, all but flat or missing in a stretch. */
function silentChannels(samples: readonly Samples[], from: number, length: number): number[] {
  if (lookAlive(samples, from, length)) return [];
  const ranges = samples.map((signal) => {
    let low = Infinity;
    let high = -Infinity;
    for (let t = from; t < from + length; t++) {
      if (signal[t] < low) low = signal[t];
      if (signal[t] > high) high = signal[t];
    }
    return high > low ? high - low : 0;
  });
  const live = Float64Array.from(ranges.filter((range) => range > 0)).sort();
  const limit = LEAST_RANGE * (live[(live.length - 1) >> 1] ?? 0);
  return [...ranges.keys()].filter((c) => ranges[c] <= limit);
}

/** Marks where any channel is dead. It looks only within the span, so that no test sample decides what is trained on. */
export function markDropouts(samples: readonly Samples[], span: Span, least: number, spoilt: Uint8Array): void {
  for (const signal of samples) markFlat(signal, span, least, spoilt);
  for (let t = span.from; t + least <= span.to; t += least)
    if (silentChannels(samples, t, least).length > 0) spoilt.fill(1, t, t + least);
}

function markFlat(signal: Samples, span: Span, least: number, spoilt: Uint8Array): void {
  // A run of `least` equal samples holds one of these places.
  for (let t = span.from; t < span.to; t += least) {
    let from = t;
    let to = t + 1;
    while (from > span.from && signal[from - 1] === signal[t]) from--;
    while (to < span.to && signal[to] === signal[t]) to++;
    if (to - from < least) continue;
    spoilt.fill(1, from, to);
    t = to - 1;
  }
}

/** The channels that are silent while others are not: for most of a recording, or at times. If none ever lives, all are dead. */
export function surveyChannels(
  samples: readonly Samples[],
  names: readonly string[],
  sampleRate: number,
): { dead: string[]; faulty: string[] } {
  const length = dropoutLength(sampleRate);
  const count = Math.min(PROBES, Math.floor(samples[0].length / length));
  const probes = Array.from({ length: count }, (_, i) =>
    silentChannels(samples, Math.floor((i * samples[0].length) / count), length),
  ).filter((silent) => silent.length < samples.length);
  const times = names.map(() => 0);
  for (const c of probes.flat()) times[c]++;
  return {
    dead: names.filter((_, c) => probes.length === 0 || 2 * times[c] > probes.length),
    faulty: names.filter((_, c) => times[c] > 0),
  };
}

/** From each recording's dead channels: those that never live, and then those of the least damaged recordings. */
export function channelsToLeaveOut(names: readonly string[], deadIn: readonly (readonly string[])[]): string[] {
  let leftOut = new Set(names.filter((name) => deadIn.every((dead) => dead.includes(name))));
  const most = Math.min(names.length - 1, leftOut.size + Math.max(1, MOST_LEFT_OUT * (names.length - leftOut.size)));
  for (const dead of deadIn.toSorted((a, b) => a.length - b.length)) {
    const more = new Set([...leftOut, ...dead]);
    if (more.size <= most) leftOut = more;
  }
  return names.filter((name) => leftOut.has(name));
}
