import {
  createRandom,
  type Interval,
  type Label,
  type Matrix,
  type TableInput,
  TheoremkitError,
} from '@theoremkit/core';
import { percentile } from '@theoremkit/core/internal/numeric';
import { checkOptions } from '@theoremkit/core/internal/options';
import { formatPercent, plural } from '@theoremkit/core/internal/text';
import { type ResultCounts, readKnown } from '../results/known-results.js';
import { indices } from '../results/matrices.js';
import { columnsToKeep } from '../results/new-results.js';
import { guessRange } from '../results/same-scale.js';
import { type FitProbesOptions, isRandomSample, PROBES_RULES, type ProbeMethod } from './options.js';
import { plannerFor } from './planner.js';
import { KnownModels } from './population.js';
import { ProbesModel } from './probes-model.js';
import { toUnitScale } from './scale.js';
import { finalDraw } from './trials.js';
import { validate } from './validate.js';
import type { Validation } from './validation.js';

const DEFAULT_COUNT = 25;
/** One for each fold. */
const FEWEST_MODELS = 5;

export interface ProbesFit extends ResultCounts {
  readonly model: ProbesModel;
  /** The items to run a new model on. */
  readonly probes: readonly Label[];
  readonly method: ProbeMethod;
  readonly confidence: number;
  readonly range: Interval;
  readonly validation: Validation;
}

/**
 * Picks a few items from which to estimate a new model's mean score on all, and measures how well that works on
 * held-out families of the known models.
 * @example fitProbes(results, { count: 25 }).model.predict(newResults); // [{ model, estimate, interval, warnings }]
 */
export function fitProbes(results: TableInput, options: FitProbesOptions = {}): ProbesFit {
  checkOptions(options, PROBES_RULES);
  const { method = 'stratified', confidence = 0.95, seed = 0, threshold } = options;
  if (options.embedding !== undefined && method !== 'neighbors') {
    throw new TheoremkitError('INVALID_OPTION', '`embedding` is only for the `method` "neighbors".');
  }
  const read = readKnown(results, options, FEWEST_MODELS);
  const { models: names, items } = read;
  const { count = Math.min(DEFAULT_COUNT, Math.ceil(items.length / 2)) } = options;
  if (count > items.length) {
    throw new TheoremkitError(
      'INVALID_OPTION',
      `\`count\` is ${count}, but the data has only ${plural(items.length, 'item')}.`,
    );
  }
  const scores = read.scores as Matrix;
  const range: Interval = options.range ? [...options.range] : guessRange(scores.values);
  checkThreshold(threshold, range);
  const binary = toUnitScale(scores, range, read);

  const random = createRandom(seed);
  const models = new KnownModels(scores, read.embeddings);
  const { known } = models.split(indices(names.length), []);
  const { truth } = known;
  const conditions = { items: items.length, binary, confidence, random };
  const study = { ...conditions, method, count, names, families: read.families ?? [], truth, range, threshold };
  const { halfWidth, validation } = validate(models, study);
  const plan = plannerFor(known, count)(method, count, finalDraw(random));
  const model = new ProbesModel({
    method,
    probes: plan.probes.map((item) => items[item]),
    items,
    columns: columnsToKeep(options),
    ...(read.outcomes && { outcomes: read.outcomes }),
    range,
    binary,
    confidence,
    estimator: plan.estimator,
    halfWidth,
    usual: [percentile(truth.slice(), 0.025), percentile(truth.slice(), 0.975)],
  });

  const warnings = [...read.counts.warnings];
  if (!options.range && (range[0] !== 0 || range[1] !== 1)) {
    warnings.push(
      `Scores were taken to run from ${range[0]} to ${range[1]}, as the known ones do. If they can go further, set \`range\`.`,
    );
  }
  if (!validation.byFamily) {
    const harm = isRandomSample(method) ? 'the measured errors' : 'the measured errors and the intervals';
    warnings.push(
      `Models were held out one by one, so near-copies may make ${harm} too small. Give two or more families in \`family\`.`,
    );
  }
  if (!isRandomSample(method)) warnings.push(...calibrationWarnings(validation, halfWidth, confidence));
  return { model, probes: model.probes, method, confidence, range, validation, ...read.counts, warnings };
}

function checkThreshold(threshold: number | undefined, [low, high]: Interval): void {
  if (threshold === undefined || (threshold >= low && threshold <= high)) return;
  throw new TheoremkitError(
    'INVALID_OPTION',
    `\`threshold\` must be a score from ${low} to ${high}, got ${threshold}.`,
  );
}

function calibrationWarnings(
  { error, sampleMeanError, frontier }: Validation,
  halfWidth: number | null,
  confidence: number,
): string[] {
  const fewest = Math.ceil(confidence / (1 - confidence) - 1e-9);
  const warnings = [
    halfWidth === null &&
      `There are no intervals: at this \`confidence\`, calibration takes ${fewest} models. The default \`method\` needs none.`,
    error > sampleMeanError &&
      'On held-out models, this erred more than the plain mean of random items. Use the default `method`.',
    frontier.coverage !== null &&
      frontier.coverage < confidence &&
      `These intervals are for models like the known ones. For models that beat all known ones, ${formatPercent(frontier.coverage)} held. Those of the default \`method\` hold for any.`,
  ];
  return warnings.filter((warning) => warning !== false);
}
