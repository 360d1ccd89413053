import type { Interval, Label } from '@theoremkit/core';
import { mean } from '@theoremkit/core/internal/numeric';
import { indices } from '../results/matrices.js';
import { averagePrecision } from '../statistics/ranking-areas.js';
import { calibratedHalfWidth } from './bounds.js';
import { familySplits, frontierSplit, type Split } from './folds.js';
import { isRandomSample, type ProbeMethod } from './options.js';
import type { Recipe } from './planner.js';
import type { KnownModels } from './population.js';
import { type Attempt, type Conditions, type Findings, runTrials } from './trials.js';
import type { Accuracy, Detection, Validation } from './validation.js';

const CURVE_COUNTS = [10, 25, 50, 100];
const BASELINES: readonly Recipe[] = ['sampleMean', 'chosen'];
const ROUNDING = 1e-9;

export interface Study extends Conditions {
  readonly method: ProbeMethod;
  readonly names: readonly Label[];
  readonly families: readonly (Label | null)[];
  readonly truth: Float64Array;
  readonly range: Interval;
  readonly threshold: number | undefined;
}

/** Also gives the half-width of a calibrated method, on a scale of 0 to 1. */
export function validate(models: KnownModels, study: Study): { validation: Validation; halfWidth: number | null } {
  const { method, count, items, names, families, truth, range, threshold, confidence } = study;
  const span = range[1] - range[0];
  const unscaled = (score: number): number => range[0] + span * score;
  const splits = familySplits(indices(names.length), families);
  const counts = [...new Set([...CURVE_COUNTS.filter((other) => other < items), count])].sort((a, b) => a - b);
  const found = runTrials(models, splits, [method, ...BASELINES], counts, study);
  const halfWidthOf = (attempts: () => Attempt[]): number | null =>
    isRandomSample(method)
      ? null
      : calibratedHalfWidth(
          attempts().map((own) => missOf(own) / own.answered),
          confidence,
        );

  const curve = counts.map((size) => {
    // A half-width covers the errors that it came from by construction, so each fold is judged by the others'.
    const margins = splits.map((_, k) => halfWidthOf(() => found(method, size).filter(({ split }) => split !== k)));
    return { count: size, ...accuracyOf(found, method, size, margins, span) };
  });
  const frontier = frontierSplit(truth);
  const beyond = runTrials(models, [frontier], [method, ...BASELINES], [count], study);
  const margin = halfWidthOf(() =>
    runTrials(models, familySplits(frontier.training, families), [method], [count], study)(method, count),
  );
  const { count: _, ...accuracy } = curve[counts.indexOf(count)];
  const validation = {
    folds: splits.length,
    byFamily: new Set(families).size > 1,
    ...accuracy,
    noProbeError: span * medianError(truth, splits),
    frontier: accuracyOf(beyond, method, count, [margin], span),
    curve,
    detection:
      threshold === undefined ? null : detect(found(method, count), found('sampleMean', count), threshold, unscaled),
    heldOut: found(method, count)
      .filter(({ draw }) => draw === 0)
      .sort((a, b) => a.model - b.model)
      .map((own) => ({ model: names[own.model], score: unscaled(own.truth), estimate: unscaled(own.estimate) })),
  };
  return { validation, halfWidth: halfWidthOf(() => found(method, count)) };
}

function missOf({ estimate, truth }: Attempt): number {
  return estimate - truth;
}

function errorOf(attempts: readonly Attempt[]): number {
  return attempts.reduce((total, attempt) => total + Math.abs(missOf(attempt)), 0) / attempts.length;
}

/** `margins` are each split's half-width, for attempts without an interval of their own. */
function accuracyOf(
  found: Findings,
  recipe: Recipe,
  count: number,
  margins: readonly (number | null)[],
  span: number,
): Accuracy {
  const attempts = found(recipe, count);
  let [held, widths] = [0, 0];
  for (const { interval, estimate, truth, split, answered } of attempts) {
    const margin = margins[split] ?? NaN;
    const [low, high] = interval ?? [estimate - margin * answered, estimate + margin * answered];
    held += Number(truth >= low - ROUNDING && truth <= high + ROUNDING);
    widths += interval ? high - low : 2 * margin;
  }
  return {
    error: span * errorOf(attempts),
    bias: span * mean(attempts.map(missOf)),
    coverage: Number.isNaN(widths) ? null : held / attempts.length,
    halfWidth: Number.isNaN(widths) ? null : (span * widths) / (2 * attempts.length),
    sampleMeanError: span * errorOf(found('sampleMean', count)),
    chosenError: span * errorOf(found('chosen', count)),
  };
}

function medianError(truth: Float64Array, splits: readonly Split[]): number {
  const misses = splits.flatMap(({ training, testing }) => {
    const sorted = Float64Array.from(training, (model) => truth[model]).sort();
    const median = (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
    return testing.map((model) => Math.abs(truth[model] - median));
  });
  return mean(misses);
}

function detect(
  attempts: Attempt[],
  baseline: Attempt[],
  threshold: number,
  unscaled: (score: number) => number,
): Detection {
  const isAbove = ({ truth }: Attempt): number => Number(unscaled(truth) > threshold);
  const precisionOf = (all: Attempt[]): number | null => {
    const areas = indices(all[all.length - 1].draw + 1).map((draw) => {
      const own = all.filter((attempt) => attempt.draw === draw);
      // Equal counts must tie, whatever the order in which they were added up.
      return averagePrecision(
        own.map(isAbove),
        own.map(({ estimate }) => Math.round(estimate / ROUNDING)),
      );
    });
    return areas.includes(null) ? null : mean(areas as number[]);
  };
  return {
    threshold,
    prevalence: mean(attempts.map(isAbove)),
    auprc: precisionOf(attempts),
    sampleMeanAuprc: precisionOf(baseline),
  };
}
