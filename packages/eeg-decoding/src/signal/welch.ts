// Welch's method: the mean periodogram of half-overlapping Hann segments. Few bins are wanted and lengths are seldom
// powers of two, so the Fourier sums are matrix products, quartered by their symmetries. O(samples · bins).

import { type Matrix, TheoremkitError } from '@theoremkit/core';
import { multiplyInto } from '@theoremkit/core/internal/numeric';
import { checkOptions, checkValue, rule } from '@theoremkit/core/internal/options';
import { BANDS_RULE, type Band, checkNyquist, finiteSamples, RHYTHMS } from './bands.js';

export interface BandPowerOptions {
  /** In hertz. */
  sampleRate: number;
  /** Each includes its lower edge. Default: 1-4, 4-8, 8-13 and 13-30 Hz. */
  bands?: readonly Band[];
}

const SEGMENT_SECONDS = 2;
const ROWS_AT_ONCE = 256;
/** Of samples in a segment times bins. The tables then take up to 270 MB. */
const MOST_ENTRIES = 2 ** 25;

/** The power of `signal` in each band, in its unit squared, from Welch's density with segments of 2 s. */
export function bandPower(signal: ArrayLike<number>, options: BandPowerOptions): number[] {
  checkOptions(options, { sampleRate: rule.positive, bands: BANDS_RULE });
  const { sampleRate, bands = RHYTHMS } = options;
  checkValue('sampleRate', sampleRate, rule.positive);
  checkNyquist(bands, sampleRate);
  const samples = finiteSamples(signal);
  return [...new Welch(bands, sampleRate, samples.length).powers([samples], [0])[0]];
}

/** The samples in a segment. */
export function segmentLength(sampleRate: number, windowLength: number): number {
  return Math.min(Math.round(SEGMENT_SECONDS * sampleRate), windowLength);
}

/** The Fourier sums of the even bins, or of the odd ones. */
interface Bins {
  readonly cosines: Matrix;
  readonly sines: Matrix;
  /** Each band's range of columns in those tables. */
  readonly ranges: readonly (readonly number[])[];
  /** What each table multiplies: a row for each folded segment. */
  readonly even: Float64Array;
  readonly odd: Float64Array;
}

/** Band powers of windows of one length. */
export class Welch {
  readonly #length: number;
  /** Where a window's segments start. */
  readonly #offsets: number[] = [];
  readonly #bins: Bins[];
  /** The taper times the scale, t samples from a segment's ends and t samples from its middle. */
  readonly #outer: Float64Array;
  readonly #inner: Float64Array;
  /** Under Hann's taper, a constant reaches no bin above the first. */
  readonly #needsMean: boolean;
  readonly #real: Float64Array;
  readonly #imaginary: Float64Array;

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
    if (length * Math.max(below - first, ROWS_AT_ONCE / 2) > MOST_ENTRIES) {
      throw new TheoremkitError(
        'LIMIT_EXCEEDED',
        'The bands span too many frequencies for so high a rate. Narrow `bands`, or resample the signals.',
      );
    }
    const taper = Array.from({ length }, (_, t) => Math.sin((Math.PI * t) / length) ** 2);
    const scale = Math.sqrt(2 / (length * taper.reduce((total, weight) => total + weight * weight, 0)));
    // Only an even length is symmetric about its quarters too. The middle sample would count twice.
    const [half, isEven] = [length >> 1, length % 2 === 0];
    const rows = (isEven ? half >> 1 : half) + 1;
    this.#outer = new Float64Array(rows).map((_, t) => scale * taper[t]);
    this.#inner = this.#outer.map((_, t) =>
      isEven && 2 * t < half ? (t === 0 ? 0.5 : 1) * scale * taper[half - t] : 0,
    );
    const room = (width: number): Float64Array => new Float64Array(ROWS_AT_ONCE * width);
    this.#bins = [0, 1].map((parity) => {
      const lowest = first + ((first + parity) % 2);
      const columnOf = (bin: number): number => (bin - lowest + 1) >> 1;
      const columns = columnOf(below);
      const table = (wave: (angle: number) => number): Matrix => ({
        rows,
        columns,
        values: new Float64Array(rows * columns).map((_, at) =>
          wave((2 * Math.PI * Math.floor(at / columns) * (lowest + 2 * (at % columns))) / length),
        ),
      });
      const ranges = bins.map((band) => band.map(columnOf));
      return { cosines: table(Math.cos), sines: table(Math.sin), ranges, even: room(rows), odd: room(rows) };
    });
    this.#length = length;
    this.#needsMean = first < 2;
    [this.#real, this.#imaginary] = [room(below - first), room(below - first)];
  }

  /** For the window at each start, the bands of the first channel, then of the second, and so on. */
  powers(signals: readonly (Float32Array | Float64Array)[], starts: readonly number[]): Float64Array[] {
    // Overlapping windows share segments.
    const segments = [...new Set(starts.flatMap((start) => this.#offsets.map((offset) => start + offset)))];
    const place = new Map(segments.map((start, i) => [start, i]));
    const size = signals.length * this.#bins[0].ranges.length;
    const ofSegments = this.#periodograms(signals, segments);
    return starts.map((start) => {
      const mean = new Float64Array(size);
      for (const offset of this.#offsets) {
        const at = (place.get(start + offset) as number) * size;
        for (let i = 0; i < size; i++) mean[i] += ofSegments[at + i] / this.#offsets.length;
      }
      return mean;
    });
  }

  #periodograms(signals: readonly (Float32Array | Float64Array)[], segments: readonly number[]): Float64Array {
    const depth = this.#outer.length;
    const bandCount = this.#bins[0].ranges.length;
    const count = segments.length * signals.length;
    const powers = new Float64Array(count * bandCount);
    for (let done = 0; done < count; done += ROWS_AT_ONCE) {
      const rows = Math.min(ROWS_AT_ONCE, count - done);
      for (let row = 0, i = done; row < rows; row++, i++)
        this.#fold(signals[i % signals.length], segments[Math.floor(i / signals.length)], row * depth);
      for (const bins of this.#bins) this.#addPowers(bins, rows, powers.subarray(done * bandCount));
    }
    return powers;
  }

  #addPowers({ cosines, sines, ranges, even, odd }: Bins, rows: number, powers: Float64Array): void {
    const { rows: depth, columns } = cosines;
    const real = multiplyInto({ rows, columns: depth, values: even }, cosines, {
      rows,
      columns,
      values: this.#real,
    }).values;
    const imaginary = multiplyInto({ rows, columns: depth, values: odd }, sines, {
      rows,
      columns,
      values: this.#imaginary,
    }).values;
    for (let band = 0; band < ranges.length; band++) {
      const from = ranges[band][0];
      const width = ranges[band][1] - from;
      for (let row = 0; row < rows; row++) {
        let power = 0;
        for (let k = row * columns + from, end = k + width; k < end; k++)
          power += real[k] * real[k] + imaginary[k] * imaginary[k];
        powers[row * ranges.length + band] += power;
      }
    }
  }

  /** Splits a tapered segment into its even and odd parts, and folds each again for the even and the odd bins. */
  #fold(signal: Float32Array | Float64Array, start: number, at: number): void {
    const { even: evenOfEven, odd: oddOfEven } = this.#bins[0];
    const { even: evenOfOdd, odd: oddOfOdd } = this.#bins[1];
    const outer = this.#outer;
    const inner = this.#inner;
    const middle = start + (this.#length >> 1);
    const end = start + this.#length;
    let twiceLevel = 2 * signal[start];
    if (this.#needsMean) {
      let total = 0;
      for (let t = start; t < end; t++) total += signal[t];
      twiceLevel = (2 * total) / this.#length;
    }
    for (let t = 0; t < outer.length; t++, at++) {
      const early = signal[start + t];
      const late = t > 0 ? signal[end - t] : early;
      const before = signal[middle - t];
      const after = signal[middle + t];
      const outerSum = outer[t] * (early + late - twiceLevel);
      const innerSum = inner[t] * (before + after - twiceLevel);
      const outerDifference = outer[t] * (early - late);
      const innerDifference = inner[t] * (before - after);
      evenOfEven[at] = outerSum + innerSum;
      evenOfOdd[at] = outerSum - innerSum;
      oddOfEven[at] = outerDifference - innerDifference;
      oddOfOdd[at] = outerDifference + innerDifference;
    }
  }
}
