// Welch's method: the mean periodogram of half-overlapping Hann segments. Few bins are wanted and lengths are seldom
// powers of two, so the Fourier sums are matrix products, quartered by their symmetries. They are
// 32-bit floats, as most samples are, which leaves about six digits. O(samples · bins).

import { TheoremkitError } from '@theoremkit/core';
import { type KernelHeap, layOutHeap } from '@theoremkit/core/internal/kernels';
import { checkOptions, checkValue, rule } from '@theoremkit/core/internal/options';
import type { Kernels } from '../kernels/fallback.js';
import { loadKernels } from '../kernels/load.js';
import { BANDS_RULE, type Band, checkNyquist, finiteSamples, RHYTHMS } from './bands.js';

export interface BandPowerOptions {
  /** In hertz. */
  sampleRate: number;
  /** Each includes its lower edge. Default: 1-4, 4-8, 8-13 and 13-30 Hz. */
  bands?: readonly Band[];
}

const SEGMENT_SECONDS = 2;
/** The kernel takes this many segments at once, and tables with a multiple of `TILE` columns. */
const BATCH = 4;
const TILE = 8;
/** Of samples in a segment times bins. The tables then take up to about 130 MB. */
const MOST_ENTRIES = 2 ** 25;

/** The power of `signal` in each band, in its unit squared, from Welch's density with segments of 2 s. */
export function bandPower(signal: ArrayLike<number>, options: BandPowerOptions): number[] {
  checkOptions(options, { sampleRate: rule.positive, bands: BANDS_RULE });
  const { sampleRate, bands = RHYTHMS } = options;
  checkValue('sampleRate', sampleRate, rule.positive);
  checkNyquist(bands, sampleRate);
  const samples = finiteSamples(signal);
  const welch = new Welch(bands, sampleRate, samples.length);
  const [powers] = welch.powers([samples], [0]);
  welch.release();
  return [...powers];
}

/** The samples in a segment. */
export function segmentLength(sampleRate: number, windowLength: number): number {
  return Math.min(Math.round(SEGMENT_SECONDS * sampleRate), windowLength);
}

/** Band powers of windows of one length. */
export class Welch {
  readonly #length: number;
  /** Where a window's segments start. */
  readonly #offsets: number[] = [];
  /** Four of each: for the even bins' real parts, the odd bins' real parts, and then their imaginary parts. */
  readonly #heap: KernelHeap<Kernels, 'folded' | 'tables' | 'sums' | 'tapers' | 'segment'>;
  readonly #f32: Float32Array;
  readonly #columns: number;
  /** For each band, where the real parts of a batch's first segment are in the heap. */
  readonly #places: Int32Array[];
  readonly #rows: number;
  /** Under Hann's taper, a constant reaches no bin above the first. */
  readonly #needsMean: boolean;

  constructor(bands: readonly Band[], sampleRate: number, windowLength: number) {
    const length = segmentLength(sampleRate, windowLength);
    for (let at = 0; at + length <= windowLength; at += Math.ceil(length / 2)) this.#offsets.push(at);
    const bins = bands.map((band) => band.map((hertz) => Math.ceil((hertz * length) / sampleRate - 1e-9)));
    const empty = bands.find((_, b) => bins[b][0] === bins[b][1]);
    if (empty)
      throw new TheoremkitError(
        'INVALID_OPTION',
        `The band ${empty.join('-')} Hz is too narrow for so short a window. Widen \`bands\`.`,
      );
    const [first, below] = [Math.min(...bins.map(([from]) => from)), Math.max(...bins.map(([, end]) => end))];
    if (length * Math.max(below - first, 64) > MOST_ENTRIES) {
      throw new TheoremkitError(
        'LIMIT_EXCEEDED',
        'The bands span too many frequencies for so high a rate. Narrow `bands`, or resample the signals.',
      );
    }
    const taper = Array.from({ length }, (_, t) => Math.sin((Math.PI * t) / length) ** 2);
    const scale = Math.sqrt(2 / (length * taper.reduce((total, weight) => total + weight * weight, 0)));
    // Only an even length is symmetric about its quarters too. The middle sample would count twice.
    const [half, isEven] = [length >> 1, length % 2 === 0];
    const used = (isEven ? half >> 1 : half) + 1;
    const rows = used + (used % 2);
    const lowest = first - (first % 2);
    const columns = TILE * Math.ceil((below - lowest) / 2 / TILE);
    this.#heap = layOutHeap(loadKernels, {
      folded: 16 * BATCH * rows,
      tables: 16 * rows * columns,
      sums: 16 * BATCH * columns,
      tapers: 16 * rows,
      segment: 8 * (length + 1),
    });
    const { at, u8, f64 } = this.#heap;
    // The taper times the scale, t samples from a segment's ends, and then t samples from its middle.
    for (let t = 0; t < used; t++) {
      f64[at.tapers / 8 + t] = scale * taper[t];
      if (isEven && 2 * t < half) f64[at.tapers / 8 + rows + t] = (t === 0 ? 0.5 : 1) * scale * taper[half - t];
    }
    this.#f32 = new Float32Array(u8.buffer);
    for (const [part, wave] of [Math.cos, Math.cos, Math.sin, Math.sin].entries()) {
      for (let t = 0, to = at.tables / 4 + part * rows * columns; t < rows; t++, to += columns) {
        for (let bin = lowest + (part % 2); bin < below; bin += 2)
          this.#f32[to + ((bin - lowest) >> 1)] = wave((2 * Math.PI * t * bin) / length);
      }
    }
    const placeOf = (bin: number): number => at.sums / 4 + (bin % 2) * BATCH * columns + ((bin - lowest) >> 1);
    this.#places = bins.map(([from, end]) => new Int32Array(end - from).map((_, i) => placeOf(from + i)));
    [this.#length, this.#rows, this.#columns, this.#needsMean] = [length, rows, columns, first < 2];
  }

  release(): void {
    this.#heap.release();
  }

  /** For the window at each start, the bands of the first channel, then of the second, and so on. */
  powers(signals: readonly (Float32Array | Float64Array)[], starts: readonly number[]): Float64Array[] {
    // Overlapping windows share segments.
    const segments = [...new Set(starts.flatMap((start) => this.#offsets.map((offset) => start + offset)))];
    const place = new Map(segments.map((start, i) => [start, i]));
    const size = signals.length * this.#places.length;
    const ofSegments = this.#periodograms(signals, segments);
    const share = 1 / this.#offsets.length;
    const means = new Float64Array(starts.length * size);
    return starts.map((start, w) => {
      const mean = means.subarray(w * size, (w + 1) * size);
      for (const offset of this.#offsets) {
        const at = (place.get(start + offset) as number) * size;
        for (let i = 0; i < size; i++) mean[i] += share * ofSegments[at + i];
      }
      return mean;
    });
  }

  #periodograms(signals: readonly (Float32Array | Float64Array)[], segments: readonly number[]): Float64Array {
    const { at, kernels } = this.#heap;
    const rows = this.#rows;
    const columns = this.#columns;
    const count = segments.length * signals.length;
    const powers = new Float64Array(count * this.#places.length);
    for (let done = 0; done < count; done += BATCH) {
      const size = Math.min(BATCH, count - done);
      for (let i = done; i < done + size; i++)
        this.#fold(signals[i % signals.length], segments[Math.floor(i / signals.length)], i - done);
      for (let part = 0; part < 4; part++) {
        const folded = at.folded + 4 * part * BATCH * rows;
        const table = at.tables + 4 * part * rows * columns;
        kernels.combineRows(folded, table, at.sums + 4 * part * BATCH * columns, rows, columns);
      }
      for (let slot = 0; slot < size; slot++) this.#writePowers(slot, powers, (done + slot) * this.#places.length);
    }
    return powers;
  }

  #writePowers(slot: number, powers: Float64Array, at: number): void {
    const f32 = this.#f32;
    const toReal = slot * this.#columns;
    const toImaginary = toReal + 2 * BATCH * this.#columns;
    for (const places of this.#places) {
      let power = 0;
      for (let k = 0; k < places.length; k++) {
        const real = f32[places[k] + toReal];
        const imaginary = f32[places[k] + toImaginary];
        power += real * real + imaginary * imaginary;
      }
      powers[at++] = power;
    }
  }

  #fold(signal: Float32Array | Float64Array, start: number, slot: number): void {
    const { at, f64, kernels } = this.#heap;
    const length = this.#length;
    let twiceLevel = 2 * signal[start];
    if (this.#needsMean) {
      let total = 0;
      for (let t = start; t < start + length; t++) total += signal[t];
      twiceLevel = (2 * total) / length;
    }
    f64.set(signal.subarray(start, start + length), at.segment / 8);
    f64[at.segment / 8 + length] = signal[start];
    kernels.foldSegment(at.segment, length, twiceLevel, at.tapers, this.#rows, at.folded + 4 * slot);
  }
}
