import { TheoremkitError } from '@theoremkit/core';
import { checkOptions, checkValue, type OptionRules, rule } from '@theoremkit/core/internal/options';
import { BANDWIDTH, basisSize, MOST_BODIES, ONLY_CONSTANT } from './basis/shape.js';

export interface EstimateSamplesOptions {
  bodies: number;
  /** One that holds the whole function. */
  bandwidth: number;
  /** The noise's variance, as a share of the function's. */
  noise: number;
  /** The mean squared error to reach, without the noise, as a share of the function's variance. */
  error: number;
  /** Default: `false`. */
  invariant?: boolean;
  /** Default: `bodies`, which is no restriction. */
  bodyOrder?: number;
  /** Default: `'ridge'`. */
  method?: 'ridge' | 'projection';
}

const RULES: OptionRules<EstimateSamplesOptions> = {
  bodies: rule.integer(1, MOST_BODIES),
  bandwidth: BANDWIDTH,
  noise: rule.number(0),
  error: { ...rule.confidence, expected: 'a number between 0 and 1, such as 0.1' },
  invariant: rule.boolean,
  bodyOrder: rule.integer(1),
  method: rule.oneOf('ridge', 'projection'),
};

/**
 * How many uniformly drawn rows it takes to learn a function of mean 0. This is exact for projection, and for ridge it is
 * the Marchenko-Pastur limit at the best penalty.
 * @example estimateSamples({ bodies: 4, bodyOrder: 2, invariant: true, bandwidth: 12, noise: 0.1, error: 0.1 }); // 369
 */
export function estimateSamples(options: EstimateSamplesOptions): number {
  checkOptions(options, RULES);
  for (const name of ['bodies', 'bandwidth', 'noise', 'error'] as const) checkValue(name, options[name], RULES[name]);
  const { bodies, bandwidth, noise, error, invariant = false, bodyOrder = bodies, method } = options;
  checkValue('bodyOrder', bodyOrder, rule.integer(1, bodies));
  const size = basisSize(bodies, { invariant, bodyOrder, bandwidth });
  if (size === 1) throw new TheoremkitError('INVALID_OPTION', ONLY_CONSTANT);
  return Math.round(
    method === 'projection' ? (size * (1 + noise) - 1) / error : size * (1 - error) * (1 + noise / error),
  );
}
