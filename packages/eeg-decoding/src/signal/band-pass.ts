// Butterworth's band-pass of order 4 by the bilinear transform, as four biquads, run forwards and backwards. O(samples).

import { checkOptions, checkValue, rule } from '@theoremkit/core/internal/options';
import { BAND_RULE, type Band, BROAD_BAND, checkNyquist, finiteSamples } from './bands.js';

export interface BandPassOptions {
  /** In hertz. */
  sampleRate: number;
  /** Where the gain falls to a half. Default: `[4, 30]`. */
  band?: Band;
}

/** Each biquad is (1 − z⁻²) / (1 + a₁z⁻¹ + a₂z⁻²). `feedback` holds their a₁ and a₂ in turn. */
export interface Biquads {
  readonly gain: number;
  readonly feedback: Float64Array;
}

/** The samples reflected at each end, as many as SciPy's `sosfiltfilt` takes. */
export const PADDING = 27;

/** `signal` with what lies outside the band removed, and no delay. It gives what SciPy's `sosfiltfilt` does. */
export function bandPass(signal: ArrayLike<number>, options: BandPassOptions): Float64Array {
  checkOptions(options, { sampleRate: rule.positive, band: BAND_RULE });
  const { sampleRate, band = BROAD_BAND } = options;
  checkValue('sampleRate', sampleRate, rule.positive);
  checkNyquist([band], sampleRate, 'band');
  const samples = finiteSamples(signal);
  const padded = new Float64Array(samples.length + 2 * PADDING);
  padded.set(samples, PADDING);
  filterBothWays(butterworth(band, sampleRate), padded);
  return padded.slice(PADDING, -PADDING);
}

export function butterworth(band: Band, sampleRate: number): Biquads {
  const [low, high] = band.map((hertz) => Math.tan((Math.PI * hertz) / sampleRate));
  const width = high - low;
  const feedback: number[] = [];
  let gain = 1;
  for (const angle of [(5 * Math.PI) / 8, (7 * Math.PI) / 8]) {
    // A low-pass pole p becomes the two roots of s² − p·width·s + low·high.
    const [re, im] = [(Math.cos(angle) * width) / 2, (Math.sin(angle) * width) / 2];
    const [underRe, underIm] = [re * re - im * im - low * high, 2 * re * im];
    const [size, turn] = [Math.sqrt(Math.hypot(underRe, underIm)), Math.atan2(underIm, underRe) / 2];
    for (const side of [size, -size]) {
      const [poleRe, poleIm] = [re + side * Math.cos(turn), im + side * Math.sin(turn)];
      const square = poleRe * poleRe + poleIm * poleIm;
      const lead = 1 - 2 * poleRe + square;
      feedback.push((2 * (square - 1)) / lead, (1 + 2 * poleRe + square) / lead);
      gain *= width / lead;
    }
  }
  return { gain, feedback: Float64Array.from(feedback) };
}

/** Filters in place a signal that has {@link PADDING} free places at each end. */
export function filterBothWays(filter: Biquads, padded: Float64Array): void {
  const [first, last] = [PADDING, padded.length - PADDING - 1];
  const reach = Math.min(PADDING, last - first);
  for (let k = 1; k <= reach; k++) {
    padded[first - k] = 2 * padded[first] - padded[first + k];
    padded[last + k] = 2 * padded[last] - padded[last - k];
  }
  filterOneWay(filter, padded, first - reach, last + reach + 1, 1);
  filterOneWay(filter, padded, last + reach, first - reach - 1, -1);
}

/** No constant passes, so starting in steady state is the same as taking off the first sample and starting at rest. */
export function filterOneWay(
  { gain, feedback }: Biquads,
  values: Float64Array,
  from: number,
  end: number,
  step: number,
): void {
  // One by one: destructured, these would be boxed at every sample.
  const a1 = feedback[0];
  const a2 = feedback[1];
  const b1 = feedback[2];
  const b2 = feedback[3];
  const c1 = feedback[4];
  const c2 = feedback[5];
  const d1 = feedback[6];
  const d2 = feedback[7];
  const level = values[from];
  let x1 = 0;
  let x2 = 0;
  let p1 = 0;
  let p2 = 0;
  let q1 = 0;
  let q2 = 0;
  let r1 = 0;
  let r2 = 0;
  let s1 = 0;
  let s2 = 0;
  for (let t = from; t !== end; t += step) {
    const x = values[t] - level;
    const p = x - x2 - a2 * p2 - a1 * p1;
    const q = p - p2 - b2 * q2 - b1 * q1;
    const r = q - q2 - c2 * r2 - c1 * r1;
    const s = r - r2 - d2 * s2 - d1 * s1;
    values[t] = gain * s;
    x2 = x1;
    x1 = x;
    p2 = p1;
    p1 = p;
    q2 = q1;
    q1 = q;
    r2 = r1;
    r1 = r;
    s2 = s1;
    s1 = s;
  }
}
