import type { Label } from '@theoremkit/core';
import { indices } from '../results/matrices.js';

const FOLDS = 5;

export interface Split {
  readonly training: readonly number[];
  readonly testing: readonly number[];
}

/** Folds of these `models`. Whole families go, largest first, to the emptiest fold. A model without one stands alone. */
export function familySplits(models: readonly number[], families: readonly (Label | null)[]): Split[] {
  const members = new Map<Label | symbol, number[]>();
  for (const model of models) {
    const key = families[model] ?? Symbol();
    if (!members.has(key)) members.set(key, []);
    members.get(key)?.push(model);
  }
  if (members.size === 1 && models.length > 1) return familySplits(models, []);
  const folds = indices(Math.min(FOLDS, members.size)).map(() => new Set<number>());
  for (const own of [...members.values()].sort((a, b) => b.length - a.length)) {
    const emptiest = folds.reduce((a, b) => (b.size < a.size ? b : a));
    for (const model of own) emptiest.add(model);
  }
  return folds.map((fold) => ({ training: models.filter((model) => !fold.has(model)), testing: [...fold] }));
}

/** The weakest half of the models, and the best 30%: a rehearsal of a new model that beats all known ones. */
export function frontierSplit(truth: Float64Array): Split {
  const order = indices(truth.length).sort((a, b) => truth[a] - truth[b]);
  return { training: order.slice(0, order.length >> 1), testing: order.slice(-Math.floor(0.3 * order.length)) };
}
