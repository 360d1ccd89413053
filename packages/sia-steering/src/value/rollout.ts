// Monte Carlo rollouts with common random numbers. Short rollouts are in the reference code of Hu et al. 2026; the soft
// (log-mean-exp) value is ours. A junction costs k · samples continuations and one batch of rewards.
import { createRandom } from '@theoremkit/core';
import { sum } from '@theoremkit/core/internal/numeric';
import { checkOptions, checkValue, rule } from '@theoremkit/core/internal/options';
import { inParallel } from '@theoremkit/core/internal/work';
import { noProgress } from '../decode/generation.js';
import { decodeSteps } from '../decode/loop.js';
import { SAMPLING_RULES, type SamplingOptions, withDefaults } from '../decode/options.js';
import { beforeStop, stopIndex } from '../decode/stop.js';
import { checkModel, type LanguageModel } from '../language-model.js';
import { pickPrompt } from '../prompt.js';
import { WEIGHT_RULE } from '../step/distribution.js';
import { type Reward, scoreTexts, type ValueModel, type ValueQuery } from './scores.js';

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
 * `model` is the one that is steered, or another with the same token ids. For a server, pass the same object.
 * Of the run's options it inherits only `stop`. One vetoed continuation vetoes its candidate, unless
 * `beta` is above 0. If that leaves none, the unfinished texts are scored instead.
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
  const {
    samples = 1,
    maxTokens = 8,
    beta = 0,
    concurrency = 16,
    seed = 0,
    topK,
    temperature,
    repetitionPenalty,
  } = options;

  async function rollOut(query: ValueQuery): Promise<number[]> {
    const { prompt, messages, text, tokens, candidates, texts, tokensLeft, stop = [], signal } = query;
    // All candidates share their seeds, so that luck cancels out of the differences between their values.
    const random = createRandom(seed).stream(prompt).stream(text).stream(tokens.length);
    const seeds = Array.from({ length: samples }, () => random.integer(Number.MAX_SAFE_INTEGER));
    const sampling = { topK, temperature, repetitionPenalty, stop, maxTokens: Math.min(maxTokens, tokensLeft) };

    const reachesStop = (token: number): boolean =>
      stop.length > 0 && stopIndex(model.decode([...tokens, token]), stop) >= 0;

    const continueText = async (job: number, signal: AbortSignal): Promise<string> => {
      const candidate = Math.floor(job / samples);
      const { token } = candidates[candidate];
      if (tokensLeft === 0 || model.isEos(token) || reachesStop(token)) return texts[candidate];
      const settings = withDefaults({ ...sampling, seed: seeds[job % samples], signal });
      let written = texts[candidate];
      for await (const step of decodeSteps(model, messages ?? prompt, settings, noProgress(), [...tokens, token]))
        written += step.text;
      return beforeStop(written, stop);
    };
    const written = await inParallel(candidates.length * samples, continueText, { concurrency, signal });
    const rewards = await scoreTexts(reward, written, { ...pickPrompt(query), signal });
    return candidates.map((_, i) => logMeanExp(rewards.slice(i * samples, (i + 1) * samples), beta));
  }

  return async (query) => {
    const { texts, signal } = query;
    const scoreSoFar = (): Promise<number[]> => scoreTexts(reward, texts, { ...pickPrompt(query), signal });
    if (!query.vetoOnly) {
      const values = await rollOut(query);
      // Bad luck in every continuation is no dead end, as the run itself can still avoid the veto.
      return values.some(Number.isFinite) ? values : scoreSoFar();
    }
    const soFar = await scoreSoFar();
    if (soFar.every(Number.isFinite)) return soFar;
    // A reward may veto a text only because it is unfinished, which a continuation shows.
    return (await rollOut(query)).map((value, i) => (soFar[i] === -Infinity ? value : soFar[i]));
  };
}

function logMeanExp(rewards: readonly number[], beta: number): number {
  if (beta === 0) return sum(rewards) / rewards.length;
  const leader = rewards.reduce((a, b) => (beta < 0 ? Math.min(a, b) : Math.max(a, b)));
  if (leader === -Infinity) return leader;
  // In this form a large beta cannot overflow, and a small one is not lost in rounding.
  const shifted = rewards.map((reward) => Math.expm1(beta * (reward - leader)));
  return leader + Math.log1p(sum(shifted) / rewards.length) / beta;
}
