// Welch's method: the mean periodogram of half-overlapping Hann segments. Few bins are wanted and lengths are seldom
// powers of two, so the Fourier sums are matrix products, halved by their symmetry. O(samples · bins).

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

/** Band powers of windows of one length. */
export class Welch {
  readonly #length: number;
  /** Where a window's segments start. */
  readonly #offsets: number[] = [];
  /** Each band's range of columns in the tables, which hold the taper and the scale too. */
  readonly #columns: [from: number, below: number][];
  readonly #cosines: Matrix;
  readonly #sines: Matrix;
  readonly #even: Float64Array;
  readonly #odd: Float64Array;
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
    const first = Math.min(...bins.flat());
    const [rows, columns] = [length >> 1, Math.max(...bins.flat()) - first];
    const taper = Array.from({ length }, (_, t) => Math.sin((Math.PI * t) / length) ** 2);
    const scale = Math.sqrt(2 / (length * taper.reduce((total, weight) => total + weight * weight, 0)));
    // The taper is 0 at sample 0. Row i serves the samples i + 1 from either end, and the middle one would count twice.
    const table = (wave: (angle: number) => number): Matrix => ({
      rows,
      columns,
      values: new Float64Array(rows * columns).map((_, at) => {
        const [t, bin] = [Math.floor(at / columns) + 1, first + (at % columns)];
        return (2 * t === length ? 0.5 : 1) * scale * taper[t] * wave((2 * Math.PI * t * bin) / length);
      }),
    });
    this.#length = length;
    this.#columns = bins.map(([from, below]) => [from - first, below - first]);
    [this.#cosines, this.#sines] = [table(Math.cos), table(Math.sin)];
    const room = (width: number): Float64Array => new Float64Array(ROWS_AT_ONCE * width);
    [this.#even, this.#odd, this.#real, this.#imaginary] = [rows, rows, columns, columns].map(room);
  }

  /** For the window at each start, the bands of the first channel, then of the second, and so on. */
  powers(signals: readonly (Float32Array | Float64Array)[], starts: readonly number[]): Float64Array[] {
    // Overlapping windows share segments.
    const segments = [...new Set(starts.flatMap((start) => this.#offsets.map((offset) => start + offset)))];
    const place = new Map(segments.map((start, i) => [start, i]));
    const size = signals.length * this.#columns.length;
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
    const { rows: half, columns } = this.#cosines;
    const real = this.#real;
    const imaginary = this.#imaginary;
    const count = segments.length * signals.length;
    const powers = new Float64Array(count * this.#columns.length);
    for (let done = 0, at = 0; done < count; done += ROWS_AT_ONCE) {
      const rows = Math.min(ROWS_AT_ONCE, count - done);
      for (let row = 0; row < rows; row++) {
        this.#fold(
          signals[(done + row) % signals.length],
          segments[Math.floor((done + row) / signals.length)],
          row * half,
        );
      }
      multiplyInto({ rows, columns: half, values: this.#even }, this.#cosines, { rows, columns, values: real });
      multiplyInto({ rows, columns: half, values: this.#odd }, this.#sines, { rows, columns, values: imaginary });
      for (let row = 0; row < rows * columns; row += columns) {
        for (const range of this.#columns) {
          let power = 0;
          for (let k = row + range[0]; k < row + range[1]; k++)
            power += real[k] * real[k] + imaginary[k] * imaginary[k];
          powers[at++] = power;
        }
      }
    }
    return powers;
  }

  /** Splits a segment, less its mean, into its even and odd parts. */
  #fold(signal: Float32Array | Float64Array, start: number, at: number): void {
    const even = this.#even;
    const odd = this.#odd;
    const end = start + this.#length;
    let total = 0;
    for (let t = start; t < end; t++) total += signal[t];
    const twiceMean = (2 * total) / this.#length;
    for (let early = start + 1, late = end - 1; early <= late; early++, late--, at++) {
      even[at] = signal[early] + signal[late] - twiceMean;
      odd[at] = signal[early] - signal[late];
    }
  }
}
