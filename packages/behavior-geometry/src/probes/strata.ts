// Stratified sampling with one item to a stratum. Items on which the known models behave alike are put side by side,
// and ordered pivotal sampling (Deville and Tillé 1998) takes one from each stretch of that order. Every item has the
// same chance whatever the order, so the known models decide how small the errors are, but not whether intervals hold.

import { gram, type Matrix, multiplyVector, type Random } from '@theoremkit/core';
import { columnMeans, indices, rowMeans, rowOf, takeItems, takeModels } from '../results/matrices.js';
import type { Population } from './population.js';

const POWER_STEPS = 12;

/**
 * The items in an order whose `count` equal stretches are tight clusters, by recursive bisection along the principal
 * direction. An item is its mean and its factors, so the spread of a cluster is the variance that it adds to the known
 * models' estimates. Its mean among the best quarter counts too, as a new model is usually most like those.
 * O(M·k²·log count).
 */
export function orderItems({ scores, truth, means, factors }: Population, count: number): number[] {
  const best = indices(truth.length)
    .sort((a, b) => truth[b] - truth[a])
    .slice(0, Math.ceil(truth.length / 4));
  const bestMeans = rowMeans(takeModels(scores, best));
  const columns = factors.columns + 2;
  const profiles = { rows: means.length, columns, values: new Float64Array(means.length * columns) };
  for (const [item, mean] of means.entries()) {
    profiles.values[item * columns] = mean;
    profiles.values[item * columns + 1] = bestMeans[item];
    profiles.values.set(rowOf(factors, item), item * columns + 2);
  }
  const order = indices(means.length);
  const edge = (stratum: number): number => Math.round((stratum * means.length) / count);
  const divide = (first: number, end: number): void => {
    if (end - first < 2) return;
    const items = order.slice(edge(first), edge(end));
    const along = spreadOf(takeItems(profiles, items));
    for (const [k, at] of indices(items.length)
      .sort((a, b) => along[a] - along[b])
      .entries())
      order[edge(first) + k] = items[at];
    divide(first, (first + end) >> 1);
    divide((first + end) >> 1, end);
  };
  divide(0, count);
  return order;
}

/** Where each row lies in roughly the direction of most spread, by the power method. It centres `points`. */
function spreadOf(points: Matrix): Float64Array {
  const { rows, columns, values } = points;
  const centre = columnMeans(points);
  for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) values[i * columns + j] -= centre[j];
  const scatter = gram(points);
  const widest = indices(columns).reduce((a, b) =>
    scatter.values[b * (columns + 1)] > scatter.values[a * (columns + 1)] ? b : a,
  );
  let direction = rowOf(scatter, widest);
  for (let step = 0; step < POWER_STEPS; step++) {
    const length = Math.hypot(...direction) || 1;
    direction = multiplyVector(
      scatter,
      direction.map((entry) => entry / length),
    );
  }
  return multiplyVector(points, direction);
}

/**
 * Exactly `count` different items, each with the chance `count / order.length`. Neighbours duel for their chances:
 * one takes all that it can, and is drawn once it holds a whole one. Chances are whole multiples of 1 / `order.length`.
 */
export function drawPivotal(order: readonly number[], count: number, random: Pick<Random, 'float'>): number[] {
  const whole = order.length;
  const drawn: number[] = [];
  let [holder, held] = [-1, 0];
  for (const item of order) {
    held += count;
    if (held < whole) {
      if (random.float() < count / held) holder = item;
      continue;
    }
    const holderWins = random.float() < (whole - count) / (2 * whole - held);
    drawn.push(holderWins ? holder : item);
    if (holderWins) holder = item;
    held -= whole;
  }
  return drawn;
}

/** A simple random sample. */
export function drawSimple(items: number, count: number, random: Random): number[] {
  const moved = new Map<number, number>();
  return indices(count).map((k) => {
    const at = k + random.integer(items - k);
    const item = moved.get(at) ?? at;
    moved.set(at, moved.get(k) ?? k);
    return item;
  });
}
