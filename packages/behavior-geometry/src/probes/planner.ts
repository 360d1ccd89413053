import { type Random, toArrays } from '@theoremkit/core';
import { principalAxes, project } from '../map/principal-axes.js';
import { adjustedMean } from './adjusted.js';
import { chosenPlans } from './chosen.js';
import { type Plan, plainMean } from './estimator.js';
import type { ProbeMethod } from './options.js';
import { featuresOn, type Population } from './population.js';
import { drawPivotal, drawSimple, orderItems } from './strata.js';

const DIMENSIONS = 8;
/**
 * The plain mean is unbiased for any model, while the regression leans towards the known ones. The squared error is a
 * parabola in this share, so half the correction has three quarters of its gain, and half its bias.
 */
const CAUTIOUS_SHARE = 0.5;

/** A method, or the plain mean of a stratified or a simple random sample. */
export type Recipe = ProbeMethod | 'stratifiedMean' | 'sampleMean';

export type Planner = (recipe: Recipe, count: number, random: Random) => Plan;

/** Makes plans of up to `most` probes from one population, and does only once what they share. */
export function plannerFor(known: Population, most: number): Planner {
  const orders = new Map<number, number[]>();
  let chosen: ((count: number) => Plan) | undefined;
  return (recipe, count, random) => {
    if (recipe === 'chosen') {
      chosen ??= chosenPlans(known, most);
      return chosen(count);
    }
    const isStratified = recipe === 'stratified' || recipe === 'stratifiedMean';
    if (isStratified && !orders.has(count)) orders.set(count, orderItems(known, count));
    const drawn = isStratified
      ? drawPivotal(orders.get(count) as number[], count, random)
      : drawSimple(known.scores.rows, count, random);
    const probes = drawn.sort((a, b) => a - b);
    if (recipe === 'neighbors') return nearestNeighbors(known, probes);
    if (recipe === 'sample') return adjustedMean(known, probes, 1);
    return recipe === 'stratified' ? adjustedMean(known, probes, CAUTIOUS_SHARE) : plainMean(probes);
  };
}

function nearestNeighbors(known: Population, probes: readonly number[]): Plan {
  const features = featuresOn(known, probes);
  const map = principalAxes(features, DIMENSIONS);
  const [centre, axes, coordinates] = [[...map.centre], toArrays(map.axes), toArrays(project(map, features))];
  return { probes, estimator: { kind: 'neighbors', centre, axes, coordinates, scores: [...known.truth] } };
}
