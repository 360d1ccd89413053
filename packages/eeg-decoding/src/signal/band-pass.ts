// Butterworth's band-pass of order 4 by the bilinear transform, as four biquads, run forwards and backwards. O(samples).

import { type KernelHeap, layOutHeap } from '@theoremkit/core/internal/kernels';
import { checkOptions, checkValue, rule } from '@theoremkit/core/internal/options';
import type { Biquads } from '../kernels/biquads.js';
import type { Kernels } from '../kernels/fallback.js';
import { loadKernels } from '../kernels/load.js';
import { BAND_RULE, type Band, BROAD_BAND, checkNyquist, finiteSamples } from './bands.js';

export interface BandPassOptions {
  /** In hertz. */
  sampleRate: number;
  /** Where the gain falls to a half. Default: `[4, 30]`. */
  band?: Band;
}

/** The samples reflected at each end, as many as SciPy's `sosfiltfilt` takes. */
const PADDING = 27;

/** `signal` with what lies outside the band removed, and no delay. It gives what SciPy's `sosfiltfilt` does. */
export function bandPass(signal: ArrayLike<number>, options: BandPassOptions): Float64Array {
  checkOptions(options, { sampleRate: rule.positive, band: BAND_RULE });
  const { sampleRate, band = BROAD_BAND } = options;
  checkValue('sampleRate', sampleRate, rule.positive);
  checkNyquist([band], sampleRate, 'band');
  const room = new FilterRoom();
  const filtered = room.filter(butterworth(band, sampleRate), [finiteSamples(signal)])[0].slice();
  room.release();
  return filtered;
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

/** Filters signals two at a time, in memory that is kept for the next. */
export class FilterRoom {
  #heap: KernelHeap<Kernels, 'filter' | 'signals'> | undefined;

  /** `signals`, which have one length, filtered both ways. They are good until the next call. */
  filter({ gain, feedback }: Biquads, signals: readonly (Float32Array | Float64Array)[]): Float64Array[] {
    const { length } = signals[0];
    const reach = Math.min(PADDING, length - 1);
    const stride = length + 2 * reach;
    const paired = signals.length % 2 === 0 ? signals : [...signals, signals[0]];
    const bytes = 8 * stride * paired.length;
    if (!this.#heap || this.#heap.u8.length < this.#heap.at.signals + bytes)
      this.#heap = layOutHeap(loadKernels, { filter: 8 * (1 + feedback.length), signals: bytes });
    const { at, f64, kernels } = this.#heap;
    f64.set([gain, ...feedback], at.filter / 8);

    const filtered = paired.map((signal, c) => {
      const first = at.signals / 8 + c * stride + reach;
      const last = first + length - 1;
      f64.set(signal, first);
      for (let k = 1; k <= reach; k++) {
        f64[first - k] = 2 * f64[first] - f64[first + k];
        f64[last + k] = 2 * f64[last] - f64[last - k];
      }
      return f64.subarray(first, last + 1);
    });
    for (let start = at.signals; start < at.signals + bytes; start += 16 * stride) {
      const next = start + 8 * stride;
      kernels.filterPair(at.filter, start, next, stride, 1);
      kernels.filterPair(at.filter, next - 8, next + 8 * stride - 8, stride, -1);
    }
    return filtered.slice(0, signals.length);
  }

  release(): void {
    this.#heap?.release();
  }
}
