// Finds one recording under two names, which would sit on both sides of a split, and recordings in another unit.

import { dot } from '@theoremkit/core';
import { formatQuantity } from '@theoremkit/core/internal/text';
import { invalidData } from '../recording.js';
import type { Samples } from './recipe.js';

export interface Fingerprint {
  /** A stretch of the signals with length 1, or `null` if it is flat. */
  readonly shape: Float64Array | null;
  /** The typical size of a change, or 0 if there is none. */
  readonly amplitude: number;
}

const POINTS = 256;
/** Rounding to another format's steps leaves more than this, and two recordings reach nothing near it. */
const LEAST_CORRELATION = 0.999;
/** Units differ by 1,000, and people by far less. */
const MOST_AMPLITUDE_RATIO = 200;

export function fingerprintOf(samples: readonly Samples[], sampleRate: number): Fingerprint {
  // A change over a tenth of a second has no offset, and no mains hum at 50 or 60 Hz.
  const lag = Math.max(1, Math.round(sampleRate / 10));
  const room = samples[0].length - lag;
  const changes = (from: number, span: number): Float64Array =>
    new Float64Array(POINTS).map((_, i) => {
      const [signal, t] = [samples[i % samples.length], from + Math.floor((i * span) / POINTS)];
      const change = signal[t + lag] - signal[t];
      return Number.isFinite(change) ? change : 0;
    });
  // The same place in copies that a format has padded, and past any calibration at the start.
  const from = 2 ** Math.floor(Math.log2(room / 2));
  const shape = changes(from, from);
  // Clipped, so that one huge channel cannot make two recordings alike.
  const limit = 5 * typicalSize(shape);
  const clipped = shape.map((change) => Math.max(-limit, Math.min(limit, change)));
  const length = Math.sqrt(dot(clipped, clipped));
  return {
    shape: length > 0 ? clipped.map((change) => change / length) : null,
    amplitude: typicalSize(changes(0, room)),
  };
}

/** The median size of the values that are not 0. */
export function typicalSize(values: Float64Array): number {
  const sizes = values.map(Math.abs).sort();
  return sizes[(sizes.lastIndexOf(0) + 1 + sizes.length) >> 1] ?? 0;
}

export function isCopy({ shape: a }: Fingerprint, { shape: b }: Fingerprint): boolean {
  return a !== null && b !== null && dot(a, b) > LEAST_CORRELATION;
}

/** Refuses an `amplitude` that only another unit explains. */
export function checkUnit(amplitude: number, expected: number, others: string): void {
  const ratio = Math.max(amplitude / expected, expected / amplitude);
  if (amplitude === 0 || expected === 0 || ratio < MOST_AMPLITUDE_RATIO) return;
  const size = `${formatQuantity(Number(ratio.toPrecision(1)))} times ${amplitude > expected ? 'larger' : 'smaller'}`;
  throw invalidData(
    `Its values are about ${size} than those of ${others}, so their units differ. Convert all to microvolts.`,
  );
}
