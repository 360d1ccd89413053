import { type Random, toArrays } from '@theoremkit/core';
import { mean } from '@theoremkit/core/internal/numeric';
import { principalAxes, project } from '../map/principal-axes.js';
import { columnMeans, takeItems } from '../results/matrices.js';
import { adjustedMean } from './adjusted.js';
import { chooseProbes } from './chosen.js';
import { conditionalMean, covarianceOf } from './covariance.js';
import { type Plan, plainMean } from './estimator.js';
import type { ProbeMethod } from './options.js';
import { featuresOn, type Population } from './population.js';
import { drawPivotal, drawSimple, orderItems } from './strata.js';

const DIMENSIONS = 8;

/** A method, or the plain mean of a simple random sample. */
export type Recipe = ProbeMethod | 'sampleMean';

export type Planner = (recipe: Recipe, count: number, random: Random) => Plan;

/** Makes plans of up to `most` probes from one population, and does only once what they share. */
export function plannerFor(known: Population, most: number): Planner {
  const orders = new Map<number, number[]>();
  const covariance = covarianceOf(known);
  let chosen: number[] | undefined;
  return (recipe, count, random) => {
    if (recipe === 'chosen') {
      chosen ??= chooseProbes(covariance, most);
      const probes = chosen.slice(0, count);
      return { probes, estimator: conditionalMean(covariance, probes) };
    }
    if (recipe === 'stratified') {
      if (!orders.has(count)) orders.set(count, orderItems(known, count));
      const probes = drawPivotal(orders.get(count) as number[], count, random).sort((a, b) => a - b);
      const scale = errorOfMean(known, probes);
      return { probes, estimator: { ...conditionalMean(covariance, probes), kind: 'shrunken', scale } };
    }
    const probes = drawSimple(known.scores.rows, count, random).sort((a, b) => a - b);
    if (recipe === 'neighbors') return nearestNeighbors(known, probes);
    return recipe === 'sample' ? adjustedMean(known, probes) : plainMean(probes);
  };
}

/** The root-mean-square error of the probes' plain mean. */
function errorOfMean({ scores, truth }: Population, probes: readonly number[]): number {
  return Math.sqrt(mean(columnMeans(takeItems(scores, probes)).map((own, model) => (own - truth[model]) ** 2)));
}

function nearestNeighbors(known: Population, probes: readonly number[]): Plan {
  const features = featuresOn(known, probes);
  const map = principalAxes(features, DIMENSIONS);
  const [centre, axes, coordinates] = [[...map.centre], toArrays(map.axes), toArrays(project(map, features))];
  return { probes, estimator: { kind: 'neighbors', centre, axes, coordinates, scores: [...known.truth] } };
}
