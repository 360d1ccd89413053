import { TheoremkitError } from '@theoremkit/core';
import { isList, type OptionRule } from '@theoremkit/core/internal/options';
import { formatQuantity, quote } from '@theoremkit/core/internal/text';
import { invalidData } from '../recording.js';

/** A range of frequencies, in hertz. */
export type Band = readonly [low: number, high: number];

export const BROAD_BAND: Band = [4, 30];
/** Delta, theta, alpha and beta. */
export const RHYTHMS: readonly Band[] = [
  [1, 4],
  [4, 8],
  [8, 13],
  [13, 30],
];

export const BAND_RULE: OptionRule = {
  expected: 'two rising frequencies above 0, such as [8, 13]',
  accepts: (band) =>
    Array.isArray(band) && band.length === 2 && band.every(Number.isFinite) && band[0] > 0 && band[0] < band[1],
};
export const BANDS_RULE: OptionRule = {
  expected: 'a list of bands, each of two rising frequencies above 0',
  accepts: (bands) => Array.isArray(bands) && bands.length > 0 && bands.every(BAND_RULE.accepts),
};

export function checkNyquist(bands: readonly Band[], sampleRate: number, option = 'bands'): void {
  const band = bands.find(([, high]) => high >= sampleRate / 2);
  if (!band) return;
  throw new TheoremkitError(
    'INVALID_OPTION',
    `A rate of ${formatQuantity(sampleRate)} Hz is too low for the band ${band.join('-')} Hz. \`${option}\` must stay below half the rate.`,
  );
}

export function finiteSamples(signal: ArrayLike<number>): Float64Array {
  if (!isList(signal) || signal.length < 2)
    throw invalidData(`The signal must be an array of at least 2 samples, got ${quote(signal)}.`);
  for (let t = 0; t < signal.length; t++) {
    if (!Number.isFinite(signal[t])) throw invalidData(`Sample ${t} must be a finite number, got ${quote(signal[t])}.`);
  }
  return Float64Array.from(signal);
}
