import type { Label, Table } from '@theoremkit/core';
import { sum } from '@theoremkit/core/internal';
import type { Decisions } from '../groups/decisions.js';
import type { Levels } from '../groups/levels.js';
import { type Examples, stakesOf } from './examples.js';

export interface Classifier {
  readonly classes: readonly [no: Label, yes: Label];
  predict(data: Table): Label[];
}

/** How well a model does on some rows. */
export interface Performance {
  readonly accuracy: number;
  /** The share that gets a yes. */
  readonly positiveRate: number;
}

/** Runs the model itself, so that nothing reported rests on the search's own bookkeeping. */
export function assess(
  model: Classifier,
  examples: Examples,
  attributes: readonly Levels[],
  balanceClasses: boolean,
): { error: number | null; performance: Performance; decisions: Decisions } {
  const { target, weights, weighted, excludedRows } = examples;
  const [, yes] = model.classes;
  const flags = Int8Array.from(model.predict(examples.features), (label) => Number(label === yes));
  const wrong = (costs: Float64Array): number =>
    sum(costs.map((cost, row) => (flags[row] === target.flags[row] ? 0 : cost)));
  const stakes = stakesOf(examples, balanceClasses);
  const outcome = { name: 'prediction', flags, positive: [yes], classes: model.classes, warnings: [] };
  return {
    error: stakes ? wrong(stakes) : null,
    performance: {
      accuracy: 1 - wrong(weights) / sum(weights),
      positiveRate: sum(weights.map((weight, row) => weight * flags[row])) / sum(weights),
    },
    decisions: {
      attributes,
      outcome,
      truth: target,
      weights,
      counted: !weighted,
      weighted,
      excludedRows,
      warnings: [],
    },
  };
}
