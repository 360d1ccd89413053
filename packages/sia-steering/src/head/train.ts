// A linear value head, by Monte Carlo regression of the final reward on prefixes, as in Controlled Decoding's CD-FUDGE
// (Mudgal et al. 2024). The pooled objective is that of Hu et al. 2026. The two solvers state their costs.
import { type LongWorkOptions, type StopReason, TheoremkitError } from '@theoremkit/core';
import { checkOptions, rule } from '@theoremkit/core/internal/options';
import { quote } from '@theoremkit/core/internal/text';
import { LONG_WORK_RULES, Watch } from '@theoremkit/core/internal/work';
import { checkPrompt, PROMPT_RULE, type Prompt, promptFields } from '../prompt.js';
import { FEATURES_RULE, type Features, resolveFeatures } from './features.js';
import type { RewardedText } from './fit.js';
import { fitCustom } from './fit-custom.js';
import { fitNgrams } from './fit-ngrams.js';
import { ENVELOPE, OBJECTIVE_RULE, type Objective } from './stored-head.js';
import { ValueHead } from './value-head.js';

/** Of a chat, a head reads only the last user message, in training and in steering alike. */
export interface RewardedResponse extends Omit<RewardedText, 'prompt'> {
  readonly prompt: Prompt;
}

/** Stopped early, it gives the n-gram weights so far, or the fit to the samples whose features it has. */
export interface TrainValueHeadOptions extends LongWorkOptions {
  /** Default: `{ kind: 'ngrams' }`. */
  features?: Features;
  /** Default: `'prefix'`. */
  objective?: Objective;
  /** The fit minimises `samples · mean squared error + ridge · ‖weights‖²`, with a free intercept. Default: 10. */
  ridge?: number;
  signal?: AbortSignal;
}

export interface ValueHeadFit {
  readonly model: ValueHead;
  /** Regression rows: one for each prefix, or under `pooled` one for each sample. */
  readonly rows: number;
  /** The share of the variance that the head explains in those rows. `null` if all rewards are equal. */
  readonly rSquared: number | null;
  readonly stoppedBy: StopReason | null;
  readonly warnings: readonly string[];
}

/**
 * Fits a linear value model to responses and their rewards, by ridge regression on their prefixes.
 * A prefix ends after each word or sign. The responses should come from the model that is to be steered.
 * @example const { model: head } = await trainValueHead(samples); await generate(model, prompt, { value: head.value });
 */
export async function trainValueHead(
  responses: readonly RewardedResponse[],
  options: TrainValueHeadOptions = {},
): Promise<ValueHeadFit> {
  checkOptions(options, {
    features: FEATURES_RULE,
    objective: OBJECTIVE_RULE,
    ridge: rule.positive,
    signal: rule.signal,
    ...LONG_WORK_RULES,
  });
  checkSamples(responses);
  const samples = responses.map(({ prompt, text, reward }) => ({ prompt: promptFields(prompt).prompt, text, reward }));
  const { objective = 'prefix', ridge = 10, signal } = options;
  const features = resolveFeatures(options.features ?? { kind: 'ngrams' });
  signal?.throwIfAborted();

  const watch = new Watch<unknown>(options, {});
  const settings = { objective, ridge, signal, watch };
  const custom = features.kind === 'custom' ? features : undefined;
  const fit = await (features.kind === 'custom'
    ? fitCustom(samples, features, settings)
    : fitNgrams(samples, features, settings));
  const { intercept, indices, weights, rows } = fit;
  const model = ValueHead.fromJSON(
    { ...ENVELOPE, objective, features, intercept, indices, weights },
    { features: custom },
  );

  const isFlat = samples.slice(0, fit.samples).every(({ reward }) => reward === samples[0].reward);
  const stoppedBy = fit.converged ? null : watch.stoppedBy;
  const warnings: string[] = [];
  if (isFlat) warnings.push('All rewards are equal, so the head has learned nothing to steer by.');
  if (!fit.converged) warnings.push(`The fit stopped short of its optimum.${stoppedBy ? '' : ' Raise `ridge`.'}`);
  return {
    model,
    rows,
    rSquared: isFlat ? null : 1 - fit.residualSumOfSquares / fit.totalSumOfSquares,
    stoppedBy,
    warnings,
  };
}

// Squares of rewards are summed, and must not overflow.
const REWARD_RULE = rule.number(-1e100, 1e100);

function checkSamples(samples: readonly RewardedResponse[]): void {
  if (!Array.isArray(samples) || samples.length === 0) {
    throw new TheoremkitError(
      'INVALID_DATA',
      `trainValueHead needs an array of at least one { prompt, text, reward }, got ${quote(samples)}.`,
    );
  }
  const rules = Object.entries({ prompt: PROMPT_RULE, text: rule.text, reward: REWARD_RULE });
  for (const [i, sample] of samples.entries()) {
    for (const [name, { accepts, expected }] of rules) {
      if (accepts(sample?.[name])) continue;
      throw new TheoremkitError(
        'INVALID_DATA',
        `samples[${i}].${name} must be ${expected}, got ${quote(sample?.[name])}.`,
      );
    }
    checkPrompt(sample.prompt);
  }
}
