import { createRandom } from '@theoremkit/core';
import { checkOptions, checkValue, rule, sum } from '@theoremkit/core/internal';
import { noProgress } from '../decode/generation.js';
import { decodeSteps } from '../decode/loop.js';
import { SAMPLING_RULES, type SamplingOptions, withDefaults } from '../decode/options.js';
import { inParallel } from '../in-parallel.js';
import { checkModel, type LanguageModel } from '../language-model.js';
import { WEIGHT_RULE } from '../step/distribution.js';
import { type Reward, scoreTexts, type ValueModel } from './scores.js';

export interface RolloutOptions extends SamplingOptions {
  /** Continuations for each candidate. Default: 1. */
  samples?: number;
  /** The most tokens in one, and never past the run's own limit. Default: 8. */
  maxTokens?: number;
  /** Gives the soft value `ln mean exp(beta · reward) / beta`. Default: 0, which is the mean. */
  beta?: number;
  /** How many continuations may be under way at once. Default: 16. */
  concurrency?: number;
}

/**
 * Values each candidate by letting `model` write on from it, unsteered, and scoring what it wrote.
 * `model` is the one that is steered, or another with the same token numbers. The reward's tokenizer may differ.
 */
export function rollout(model: LanguageModel, reward: Reward, options: RolloutOptions = {}): ValueModel {
  checkModel(model);
  checkValue('reward', reward, rule.callback);
  checkOptions(options, {
    ...SAMPLING_RULES,
    samples: rule.integer(1),
    beta: WEIGHT_RULE,
    concurrency: rule.integer(1),
  });
  const { samples = 1, maxTokens = 8, beta = 0, concurrency = 16, seed = 0, topK, temperature } = options;

  return async ({ prompt, text, tokens, candidates, texts, tokensLeft, signal }) => {
    // All candidates share their seeds, so that luck cancels out of the differences between their values.
    const random = createRandom(seed).stream(prompt).stream(text).stream(tokens.length);
    const seeds = Array.from({ length: samples }, () => random.integer(Number.MAX_SAFE_INTEGER));
    const sampling = { topK, temperature, maxTokens: Math.min(maxTokens, tokensLeft) };

    const writeOn = async (job: number, signal: AbortSignal): Promise<string> => {
      const candidate = Math.floor(job / samples);
      const { token } = candidates[candidate];
      if (tokensLeft === 0 || model.isEos(token)) return texts[candidate];
      const settings = withDefaults({ ...sampling, seed: seeds[job % samples], signal });
      let written = texts[candidate];
      for await (const step of decodeSteps(model, prompt, settings, noProgress(), [...tokens, token]))
        written += step.text;
      return written;
    };
    const written = await inParallel(candidates.length * samples, writeOn, { concurrency, signal });
    const rewards = await scoreTexts(reward, written, { prompt, signal });
    return candidates.map((_, i) => softMean(rewards.slice(i * samples, (i + 1) * samples), beta));
  };
}

function softMean(rewards: readonly number[], beta: number): number {
  if (beta === 0) return sum(rewards) / rewards.length;
  const leader = rewards.reduce((a, b) => (beta < 0 ? Math.min(a, b) : Math.max(a, b)));
  if (leader === -Infinity) return leader;
  // In this form a large beta cannot overflow, and a small one is not lost in rounding.
  const shortfalls = rewards.map((reward) => Math.expm1(beta * (reward - leader)));
  return leader + Math.log1p(sum(shortfalls) / rewards.length) / beta;
}
