import type { Label } from '@theoremkit/core';
import { sum } from '@theoremkit/core/internal/numeric';
import { arithmeticMean } from '../geometry/symmetric.js';
import type { Band } from '../signal/bands.js';
import { segmentLength, Welch } from '../signal/welch.js';
import { framingOf, type Recipe, type Samples } from './recipe.js';

/** Each state's power spectral density: the mean over channels, and the geometric mean over windows and people. */
export interface Spectra {
  /** In hertz. */
  readonly frequencies: readonly number[];
  /** For each class, µV²/Hz at each frequency. */
  readonly densities: readonly (readonly number[])[];
}

const HIGHEST_HERTZ = 45;
const MOST_SEGMENTS = 40;

/** Collects spectra while recordings are read, from a sample of each state's windows. */
export class SpectrumTally {
  readonly #frequencies: number[];
  readonly #binWidth: number;
  readonly #welch: Welch;
  /** The log spectra of each label and person, one for each recording. */
  readonly #logs = new Map<Label, Map<string, Float64Array[]>>();

  constructor(recipe: Recipe) {
    const { sampleRate } = recipe;
    const length = segmentLength(sampleRate, framingOf(recipe).length);
    const width = sampleRate / length;
    const highest = Math.max(HIGHEST_HERTZ, ...recipe.bands.flat());
    this.#frequencies = Array.from({ length: (length - 1) >> 1 }, (_, k) => (k + 1) * width).filter(
      (hertz) => hertz >= 1 && hertz <= highest,
    );
    this.#binWidth = width;
    this.#welch = new Welch(
      this.#frequencies.map((hertz): Band => [hertz, hertz + width]),
      sampleRate,
      length,
    );
  }

  add(label: Label, person: string, samples: readonly Samples[], starts: readonly number[]): void {
    const every = Math.ceil(starts.length / MOST_SEGMENTS);
    const bins = this.#frequencies.length;
    const logs = this.#welch
      .powers(
        samples,
        starts.filter((_, i) => i % every === 0),
      )
      .map((powers) =>
        new Float64Array(bins).map((_, k) =>
          Math.log(sum(samples.map((_, c) => powers[c * bins + k])) / samples.length / this.#binWidth),
        ),
      );
    const finite = logs.filter((log) => log.every(Number.isFinite));
    if (finite.length === 0) return;
    const people = this.#logs.get(label) ?? new Map<string, Float64Array[]>();
    this.#logs.set(label, people.set(person, [...(people.get(person) ?? []), arithmeticMean(finite)]));
  }

  of(classes: readonly Label[]): Spectra {
    const densities = classes.map((label) => {
      const people = [...(this.#logs.get(label)?.values() ?? [])].map(arithmeticMean);
      return people.length > 0 ? Array.from(arithmeticMean(people), Math.exp) : [];
    });
    return { frequencies: this.#frequencies, densities };
  }
}
