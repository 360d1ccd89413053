import type { Label, Table } from '@theoremkit/core';
import { sum } from '@theoremkit/core/internal';
import type { Decisions } from '../groups/decisions.js';
import type { Levels } from '../groups/levels.js';
import type { Examples } from './examples.js';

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
  // Sums of weights are exact, so a constant scores 0.5 to the last bit.
  const [totals, wrong] = [new Float64Array(2), new Float64Array(2)];
  for (let row = 0; row < weights.length; row++) {
    totals[target.flags[row]] += weights[row];
    if (flags[row] !== target.flags[row]) wrong[target.flags[row]] += weights[row];
  }
  const plainError = sum(wrong) / sum(totals);
  const balancedError = totals.includes(0) ? null : (wrong[0] / totals[0] + wrong[1] / totals[1]) / 2;
  const outcome = { name: 'prediction', flags, positive: [yes], classes: model.classes, warnings: [] };
  return {
    error: balanceClasses ? balancedError : plainError,
    performance: {
      accuracy: 1 - plainError,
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
