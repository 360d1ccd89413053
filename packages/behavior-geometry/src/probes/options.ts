import type { ColumnOption, Interval } from '@theoremkit/core';
import { type OptionRule, type OptionRules, rule } from '@theoremkit/core/internal/options';
import { RESULT_RULES, type ResultColumns } from '../results/columns.js';

/** The intervals of `stratified` and `sample` hold for any model. The others' assume one like the known models. */
export type ProbeMethod = 'stratified' | 'sample' | 'chosen' | 'neighbors';

export interface FitProbesOptions extends ResultColumns {
  /** Models that share it are held out together. Default: the column `family`, if there is one. */
  family?: ColumnOption;
  /** How many probes. Default: 25, or half the items if that is fewer. */
  count?: number;
  /** Default: `'stratified'`. */
  method?: ProbeMethod;
  /** The least and the most that any model can score on an item. Default: 0 to 1, or else the known scores' range. */
  range?: Interval;
  /** Also measure how well the estimates find the models that score above this. */
  threshold?: number;
  /** Default: 0.95. */
  confidence?: number;
  /** Fixes the draw of the probes. Default: 0. */
  seed?: number;
}

export const METHOD_RULE: OptionRule = rule.oneOf('stratified', 'sample', 'chosen', 'neighbors');

export const RANGE_RULE: OptionRule = {
  expected: 'two numbers, the lower first',
  accepts: (value) => Array.isArray(value) && value.length === 2 && value.every(Number.isFinite) && value[0] < value[1],
};

export const PROBES_RULES: OptionRules<FitProbesOptions> = {
  ...RESULT_RULES,
  family: rule.column,
  count: rule.integer(1),
  method: METHOD_RULE,
  range: RANGE_RULE,
  threshold: { expected: 'a number', accepts: Number.isFinite },
  confidence: rule.confidence,
  seed: rule.seed,
};

export function isRandomSample(method: ProbeMethod): method is 'stratified' | 'sample' {
  return method === 'stratified' || method === 'sample';
}
