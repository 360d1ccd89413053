import { type Envelope, type Label, toArrays } from '@theoremkit/core';
import { damaged, labelsFromJson, openStored } from '@theoremkit/core/internal/model';
import { isRecord, type OptionRules, rule } from '@theoremkit/core/internal/options';
import { channelKey } from '../channels.js';
import { isSpatial } from '../decode/features.js';
import type { Weights } from '../decode/trainer.js';
import { FIT_RULES } from '../options.js';
import type { Study } from '../study/read-study.js';
import { LEAST_SAMPLES, MOST_CHANNELS, MOST_HERTZ, type Recipe } from '../study/recipe.js';
import { windowSize } from '../study/windows.js';

export interface StoredDecoder extends Envelope<'theoremkit/eeg-decoder'> {
  readonly target: string;
  readonly classes: readonly Label[];
  readonly settings: Recipe;
  /** The typical change of a training signal in 0.1 s, which shows up a recording in another unit. */
  readonly amplitude: number;
  /** For each band, the whitening of the tangent space or the spatial filters, if the method has any. */
  readonly spatial: readonly (readonly (readonly number[])[])[];
  /** For each class. */
  readonly weights: readonly (readonly number[])[];
  readonly intercepts: readonly number[];
}

const NEWEST = { format: 'theoremkit/eeg-decoder', version: 1 } as const;

const SETTINGS: OptionRules<Recipe> = {
  method: FIT_RULES.method,
  channels: {
    expected: `a list of 1 to ${MOST_CHANNELS} different names`,
    accepts(value) {
      const keys = rule.texts.accepts(value) ? (value as string[]).map(channelKey) : [];
      return keys.length > 0 && keys.length <= MOST_CHANNELS && new Set(keys).size === keys.length;
    },
  },
  sampleRate: rule.number(0, MOST_HERTZ),
  bands: FIT_RULES.bands,
  windowSeconds: FIT_RULES.windowSeconds,
  stepSeconds: FIT_RULES.stepSeconds,
  eventSeconds: rule.either(FIT_RULES.eventSeconds, rule.oneOf(null)),
  recenter: rule.boolean,
};

export function toStored(
  { classes, recipe, amplitude }: Study,
  target: string,
  { spatial, weights, intercepts }: Weights,
): StoredDecoder {
  return {
    ...NEWEST,
    target,
    classes,
    settings: recipe,
    amplitude,
    spatial: spatial.map(toArrays),
    weights: weights.map((row) => [...row]),
    intercepts,
  };
}

/** A checked copy. */
export function readStored(json: unknown): StoredDecoder {
  const { target, amplitude, ...stored } = openStored(json, NEWEST);
  if (typeof target !== 'string') throw damaged('target', 'text', target);
  if (typeof amplitude !== 'number' || !(amplitude >= 0 && amplitude < Infinity))
    throw damaged('amplitude', 'a number of at least 0', amplitude);
  const classes = labelsFromJson(stored.classes, 'classes');
  if (new Set(classes.map(String)).size !== classes.length || classes.length < 2)
    throw damaged('classes', 'at least two different labels');
  const settings = readSettings(stored.settings);

  const size = settings.channels.length;
  const matrices = isSpatial(settings) ? settings.bands.length : 0;
  if (!Array.isArray(stored.spatial) || stored.spatial.length !== matrices)
    throw damaged('spatial', `a list of ${matrices} matrices`);
  const isTangent = settings.method === 'tangent';
  const spatial = stored.spatial.map((matrix, b) =>
    readRows(matrix, `spatial[${b}]`, isTangent ? size : matrix?.length || 1, size),
  );
  const featureCount = matrices > 0 && !isTangent ? spatial.flat().length : windowSize(settings);
  const weights = readRows(stored.weights, 'weights', classes.length, featureCount);
  const intercepts = readNumbers(stored.intercepts, 'intercepts', classes.length);
  return { ...NEWEST, target, classes, settings, amplitude, spatial, weights, intercepts };
}

function readSettings(stored: unknown): Recipe {
  if (!isRecord(stored)) throw damaged('settings', 'an object', stored);
  const fields = Object.entries(SETTINGS).map(([name, { accepts, expected }]) => {
    if (!accepts(stored[name])) throw damaged(`settings.${name}`, expected, stored[name]);
    return [name, structuredClone(stored[name])];
  });
  const settings: Recipe = Object.fromEntries(fields);
  if (settings.bands.some(([, high]) => high >= settings.sampleRate / 2))
    throw damaged('settings.bands', 'below half the rate');
  if (settings.windowSeconds * settings.sampleRate < LEAST_SAMPLES)
    throw damaged('settings.windowSeconds', `at least ${LEAST_SAMPLES} samples long`);
  return settings;
}

function readRows(stored: unknown, path: string, count: number, length: number): number[][] {
  if (!Array.isArray(stored) || stored.length !== count) throw damaged(path, `a list of ${count} rows`);
  return stored.map((row, i) => readNumbers(row, `${path}[${i}]`, length));
}

function readNumbers(stored: unknown, path: string, length: number): number[] {
  if (!Array.isArray(stored) || stored.length !== length || !stored.every(Number.isFinite))
    throw damaged(path, `a list of ${length} numbers`);
  // JSON has no −0.
  return stored.map((value) => value + 0);
}
