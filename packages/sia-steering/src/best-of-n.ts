// Best-of-N sampling, with the KL bound that Beirami et al. 2024 prove. N generations and one batch of rewards.
import { createRandom, TheoremkitError } from '@theoremkit/core';
import { checkOptions, checkValue, rule } from '@theoremkit/core/internal/options';
import { quote } from '@theoremkit/core/internal/text';
import { callBack, inParallel } from '@theoremkit/core/internal/work';
import type { Generation } from './decode/generation.js';
import { type PromptFields, pickPrompt } from './prompt.js';
import { type Reward, scoreTexts } from './value/scores.js';

export interface BestOfNOptions {
  /** The samples' seeds come from this one. A larger `n` keeps the earlier samples. Default: 0. */
  seed?: number;
  /** How many samples may be under way at once. The back ends batch those. Default: all. */
  concurrency?: number;
  signal?: AbortSignal;
}

export interface BestOfNResult {
  /** The first of the samples with the highest reward. */
  readonly choice: Generation;
  /** Where `choice` stands in `candidates`. */
  readonly index: number;
  readonly candidates: readonly Generation[];
  /** In the order of `candidates`. */
  readonly rewards: readonly number[];
  /** `ln N − (N − 1) / N`: the most that choosing can add in KL divergence from one sample's distribution, in nats. */
  readonly klBound: number;
  /** Of all samples together. */
  readonly valueCalls: number;
  /** Of all samples together. */
  readonly vetoChecks: number;
  readonly warnings: readonly string[];
}

/**
 * Draws `n` samples, steered or not, scores them in one batch and keeps the best.
 * @example await bestOfN(8, (seed, { signal }) => generate(model, prompt, { seed, signal }), reward);
 */
export async function bestOfN(
  n: number,
  sample: (seed: number, context: { readonly signal: AbortSignal }) => PromiseLike<Generation>,
  reward: Reward,
  options: BestOfNOptions = {},
): Promise<BestOfNResult> {
  checkValue('n', n, rule.integer(1));
  checkValue('sample', sample, rule.callback);
  checkValue('reward', reward, rule.callback);
  checkOptions(options, { seed: rule.seed, concurrency: rule.integer(1), signal: rule.signal });
  const { seed = 0, concurrency = n, signal } = options;

  const random = createRandom(seed);
  const draw = (index: number, lane: AbortSignal): Promise<Generation> =>
    callBack(
      'The sampler',
      () => sample(random.stream(index).integer(Number.MAX_SAFE_INTEGER), { signal: lane }),
      lane,
    );
  const generations = await inParallel(n, draw, { concurrency, signal });
  const prompt = sharedPrompt(generations);
  const texts = generations.map(({ text }) => text);
  const rewards = await scoreTexts(reward, texts, { ...prompt, signal });

  const winner = rewards.reduce((leader, score, i) => (score > rewards[leader] ? i : leader), 0);
  if (rewards[winner] === -Infinity) {
    throw new TheoremkitError('INVALID_DATA', 'Every sample is vetoed by a reward of -Infinity. Draw more of them.');
  }
  const warnings = [...generations[winner].warnings];
  if (n > 1 && texts.every((text) => text === texts[0])) {
    warnings.push('All samples are the same. Pass each its `seed`, with a `temperature` above 0.');
  }
  return {
    choice: generations[winner],
    index: winner,
    candidates: generations,
    rewards,
    klBound: Math.log(n) - (n - 1) / n,
    valueCalls: generations.reduce((total, { valueCalls }) => total + valueCalls, 0),
    vetoChecks: generations.reduce((total, { vetoChecks }) => total + vetoChecks, 0),
    warnings,
  };
}

function sharedPrompt(generations: readonly Generation[]): PromptFields {
  for (const generation of generations) {
    if (typeof generation?.text !== 'string' || !Array.isArray(generation.warnings)) {
      throw new TheoremkitError(
        'CALLBACK_FAILED',
        `The sampler must give what generate gives, got ${quote(generation)}.`,
      );
    }
    if (JSON.stringify(pickPrompt(generation)) !== JSON.stringify(pickPrompt(generations[0]))) {
      throw new TheoremkitError(
        'CALLBACK_FAILED',
        `All samples must answer one prompt, got ${quote(generations[0].prompt)} and ${quote(generation.prompt)}.`,
      );
    }
  }
  return pickPrompt(generations[0]);
}
