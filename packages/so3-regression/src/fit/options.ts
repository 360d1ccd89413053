import type { ColumnOption, LongWorkOptions, TableInput } from '@theoremkit/core';
import { type OptionRule, type OptionRules, rule } from '@theoremkit/core/internal/options';
import { LONG_WORK_RULES } from '@theoremkit/core/internal/work';
import { BANDWIDTH } from '../basis/shape.js';
import { ROTATIONS, type RotationColumns } from '../input/rotation-columns.js';

export interface FitRotationsOptions extends LongWorkOptions {
  /** The number to predict. Rows without it, or with an incomplete rotation, are counted in `excludedRows`. */
  target: ColumnOption;
  /** The columns of each body's orientation. */
  rotations: readonly RotationColumns[];
  /** Whether turning all bodies together changes nothing. Default: `'auto'`, which chooses on held-out rows. */
  invariant?: boolean | 'auto';
  /** The most bodies in one term. Default: `'auto'`. */
  bodyOrder?: number | 'auto';
  /** The most that l(l + 1) may add up to, over the degrees l in one term. Default: `'auto'`. */
  bandwidth?: number | 'auto';
  /** Ridge's λ, beside the sum of squared errors over all rows. Default: `'auto'`, 10⁻⁶ to 1 times the rows. */
  penalty?: number | 'auto';
  /** `'projection'` is the paper's estimator, and needs uniformly drawn orientations. Default: `'ridge'`. */
  method?: 'ridge' | 'projection';
  /** Hold out a random quarter of the rows, or the last. Default: `'auto'`, the last of a time series, and otherwise random, with near copies kept together. */
  split?: 'auto' | 'random' | 'tail';
  /** Skip a model if both its functions and the rows outnumber this. Default: 2,000. */
  maxSize?: number;
  /** Other rows with the same columns, on which to measure the final model. */
  test?: TableInput;
  /** Of the comparisons and the test's interval. Default: 0.95. */
  confidence?: number;
  /** Fixes the random split. Default: 0. */
  seed?: number;
}

const orAuto = (given: OptionRule): OptionRule => rule.either(given, rule.oneOf('auto'));

export const FIT_RULES: OptionRules<FitRotationsOptions> = {
  ...LONG_WORK_RULES,
  target: rule.column,
  rotations: ROTATIONS,
  invariant: orAuto(rule.boolean),
  bodyOrder: orAuto(rule.integer(1)),
  bandwidth: orAuto(BANDWIDTH),
  penalty: orAuto(rule.positive),
  method: rule.oneOf('ridge', 'projection'),
  split: rule.oneOf('auto', 'random', 'tail'),
  maxSize: rule.integer(1, 10_000),
  test: { expected: 'a table', accepts: (value) => typeof value === 'object' && value !== null },
  confidence: rule.confidence,
  seed: rule.seed,
};

/** The options of the search, with `undefined` for what is to be chosen. */
export interface Settings {
  readonly invariant?: boolean;
  readonly bodyOrder?: number;
  readonly bandwidth?: number;
  /** λ for each row. */
  readonly rate?: number;
  readonly method: 'ridge' | 'projection';
  readonly maxSize: number;
}

export function settingsOf(options: FitRotationsOptions, rows: number): Settings {
  const given = <Value>(value: Value | 'auto'): Value | undefined => (value === 'auto' ? undefined : value);
  const penalty = given(options.penalty);
  return {
    invariant: given(options.invariant),
    bodyOrder: given(options.bodyOrder),
    bandwidth: given(options.bandwidth),
    rate: penalty && penalty / rows,
    method: options.method ?? 'ridge',
    maxSize: options.maxSize ?? 2000,
  };
}
