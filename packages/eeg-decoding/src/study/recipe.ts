import { TheoremkitError } from '@theoremkit/core';
import { groupBy } from '@theoremkit/core/internal/numeric';
import { formatQuantity } from '@theoremkit/core/internal/text';
import { callBackSync } from '@theoremkit/core/internal/work';
import { chooseChannels } from '../channels.js';
import { type FitDecoderOptions, invalidOption, type Method, SHORTEST_WINDOW_SECONDS } from '../options.js';
import { flawOf, invalidData, type Recording, type Signals } from '../recording.js';
import { type Band, BROAD_BAND, checkNyquist, RHYTHMS } from '../signal/bands.js';
import { chosenEvents } from './pieces.js';

/** How samples become windows. Nothing in it is learnt from the samples, but for which channels are dead. */
export interface Recipe {
  readonly method: Method;
  readonly channels: readonly string[];
  readonly sampleRate: number;
  readonly bands: readonly Band[];
  readonly windowSeconds: number;
  readonly stepSeconds: number;
  readonly eventSeconds: number | null;
  readonly recenter: boolean;
}

export type Samples = Float32Array | Float64Array;

const WINDOW_SECONDS = 4;
export const MOST_CHANNELS = 512;
/** The fastest amplifiers reach this. Tables are sized by the rate, so a header must not claim just any. */
export const MOST_HERTZ = 100_000;
/** In a window. */
export const LEAST_SAMPLES = 8;
const BANDS: Record<Method, readonly Band[]> = {
  tangent: [BROAD_BAND],
  csp: [BROAD_BAND],
  'filter-bank': [
    [4, 8],
    [8, 13],
    [13, 20],
    [20, 30],
  ],
  'band-power': RHYTHMS,
};

/** The options with their defaults, some of which come from the first recording. */
export function recipeFor(first: Signals, options: FitDecoderOptions): Recipe {
  const { method = 'tangent', bands = BANDS[method], eventSeconds = null, recenter = false } = options;
  const { windowSeconds = defaultWindow(first, options), stepSeconds = windowSeconds / 2 } = options;
  const { sampleRate } = first;
  if (sampleRate > MOST_HERTZ) {
    throw invalidData(
      `Its rate is ${formatQuantity(sampleRate)} Hz, and no EEG has over ${formatQuantity(MOST_HERTZ)}. The header or \`sampleRate\` is wrong.`,
    );
  }
  checkNyquist(bands, sampleRate);
  if (windowSeconds * sampleRate < LEAST_SAMPLES)
    throw invalidOption(`A window must hold at least ${LEAST_SAMPLES} samples. Raise \`windowSeconds\`.`);
  const channels = chooseChannels(first.channels, options).chosen.map((i) => first.channels[i]);
  if (channels.length > MOST_CHANNELS) {
    throw new TheoremkitError(
      'LIMIT_EXCEEDED',
      `There are ${channels.length} channels, and the limit is ${MOST_CHANNELS}. Choose some with \`channels\`.`,
    );
  }
  return {
    method,
    channels,
    sampleRate,
    bands: bands.map(([low, high]) => [low, high]),
    windowSeconds,
    stepSeconds,
    eventSeconds,
    recenter,
  };
}

/** Short enough for nine in ten events of each class. A lone note does not count. */
function defaultWindow(first: Signals, { target, classes, eventSeconds }: FitDecoderOptions): number {
  if (target !== 'events') return WINDOW_SECONDS;
  const events = chosenEvents(first, classes, eventSeconds ?? null, WINDOW_SECONDS);
  const kinds = groupBy(events, ({ label }) => label);
  const repeated = kinds.filter((own) => classes || own.length > 1);
  const lengths = (repeated.length > 0 ? repeated : kinds).map(
    (own) =>
      Float64Array.from(own, ({ from, to }) => (to - from) / first.sampleRate).sort()[Math.floor(own.length / 10)],
  );
  const seconds = Math.min(WINDOW_SECONDS, ...lengths.filter((length) => length >= SHORTEST_WINDOW_SECONDS));
  return Math.floor(10 * seconds + 1e-9) / 10;
}

/** A window's length and step, in samples. */
export function framingOf({ windowSeconds, stepSeconds, sampleRate }: Recipe): { length: number; step: number } {
  return { length: Math.round(windowSeconds * sampleRate), step: Math.max(1, Math.round(stepSeconds * sampleRate)) };
}

export function loadSignals(recording: Recording): Signals {
  const isLazy = 'load' in recording && typeof recording.load === 'function';
  const signals = isLazy ? callBackSync('Loading', () => recording.load()) : recording;
  const flaw = flawOf(signals);
  if (flaw) throw new TheoremkitError(isLazy ? 'CALLBACK_FAILED' : 'INVALID_DATA', flaw);
  return signals as Signals;
}

/** The samples of the recipe's channels, in its order. What is not a number becomes NaN. `source` set the recipe. */
export function samplesFor(recipe: Recipe, { channels, signals, sampleRate }: Signals, source: string): Samples[] {
  // Formats round a rate differently.
  if (Math.abs(sampleRate / recipe.sampleRate - 1) > 1e-3) {
    const [found, expected] = [sampleRate, recipe.sampleRate].map((rate) => formatQuantity(rate));
    throw invalidData(
      `Its rate is ${found} Hz, but that of ${source} is ${expected} Hz. Resample the recordings to one rate.`,
    );
  }
  return chooseChannels(channels, { channels: recipe.channels }).chosen.map((i) => {
    const signal = signals[i];
    if (signal instanceof Float64Array || signal instanceof Float32Array) return signal;
    return Float64Array.from(signal, (value) => (typeof value === 'number' ? value : NaN));
  });
}
