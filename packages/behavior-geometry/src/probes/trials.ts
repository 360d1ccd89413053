// Tries recipes on held-out models. Everything is redone without them, the choice of probes included.

import type { Interval, Random } from '@theoremkit/core';
import { columnOf, indices, takeItems } from '../results/matrices.js';
import { clamp } from '../statistics/mean.js';
import { type Sampling, samplingBounds } from './bounds.js';
import { applyEstimator } from './estimator.js';
import type { Split } from './folds.js';
import { type Planner, plannerFor, type Recipe } from './planner.js';
import { featuresOn, type KnownModels, type Panel } from './population.js';

/** Random probes are drawn again until about this many have been asked, within the limit on draws. */
const PROBES_ASKED = 500;
/** For the count that was asked for, and for the other points of the curve. */
const [MOST_DRAWS, CURVE_DRAWS] = [20, 6];
/** The plain mean is the baseline, and costs next to nothing. */
const BASELINE_FACTOR = 5;

/** What a trial found for one held-out model. */
export interface Attempt {
  readonly model: number;
  readonly split: number;
  readonly draw: number;
  readonly truth: number;
  readonly estimate: number;
  /** The share of the items that it has. Filled gaps are easy to predict, so its error is too small by about this factor. */
  readonly answered: number;
  /** If the probes are a random sample. */
  readonly interval?: Interval;
}

export interface Conditions extends Pick<Sampling, 'count' | 'items' | 'binary' | 'confidence'> {
  readonly random: Random;
}

/** The random numbers of the probes that users get. */
export function finalDraw(random: Random): Random {
  return random.stream('probes');
}

export type Findings = (recipe: Recipe, count: number) => Attempt[];

/** Tries each recipe with each count, on all splits. */
export function runTrials(
  models: KnownModels,
  splits: readonly Split[],
  recipes: readonly Recipe[],
  counts: readonly number[],
  conditions: Conditions,
): Findings {
  const distinct = [...new Set(recipes)];
  const runs = distinct.map((recipe) => counts.map((count) => runnerOf(recipe, count, conditions, models.answered)));
  const found = splits.map(({ training, testing }, split) => {
    const { known, heldOut } = models.split(training, testing);
    const plan = plannerFor(known, Math.max(...counts));
    return runs.map((own) => own.map((run) => run(plan, heldOut, testing, split)));
  });
  const joined = runs.map((own, r) => own.map((_, c) => ([] as Attempt[]).concat(...found.map((one) => one[r][c]))));
  return (recipe, count) => joined[distinct.indexOf(recipe)][counts.indexOf(count)];
}

type Runner = (plan: Planner, heldOut: Panel, testing: readonly number[], split: number) => Attempt[];

function runnerOf(recipe: Recipe, count: number, conditions: Conditions, answered: Float64Array): Runner {
  const { random } = conditions;
  const isCalibrated = recipe === 'chosen' || recipe === 'neighbors';
  const most = count === conditions.count ? MOST_DRAWS : CURVE_DRAWS;
  const draws = clamp(Math.round(PROBES_ASKED / count), [1, most]) * (recipe === 'sampleMean' ? BASELINE_FACTOR : 1);
  const method = recipe === 'sample' ? recipe : 'stratified';
  const bounds = isCalibrated || recipe === 'sampleMean' ? undefined : samplingBounds({ ...conditions, method, count });
  return (plan, heldOut, testing, split) =>
    indices(isCalibrated ? 1 : draws).flatMap((draw) => {
      // A half-width is for one set of random probes: those that users get.
      const { probes, estimator } = plan(
        recipe,
        count,
        isCalibrated ? finalDraw(random) : random.stream(`${split} ${draw}`),
      );
      const answers = recipe === 'neighbors' ? featuresOn(heldOut, probes) : takeItems(heldOut.scores, probes);
      const estimates = applyEstimator(estimator, answers);
      return testing.map((model, k) => {
        const interval = bounds?.(columnOf(answers, k));
        return {
          model,
          split,
          draw,
          truth: heldOut.truth[k],
          answered: answered[model],
          estimate: clamp(estimates[k], interval ?? [0, 1]),
          interval,
        };
      });
    });
}
