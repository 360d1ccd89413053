import { TheoremkitError } from '@theoremkit/core';
import { type OptionRules, rule } from '@theoremkit/core/internal/options';
import { WEIGHT_RULE } from '../step/distribution.js';
import { entropyGate, type Gate } from '../step/gates.js';
import type { ValueModel } from '../value/scores.js';

export interface SamplingOptions {
  /** Each token is drawn from this many of the likeliest. Default: 10. */
  topK?: number;
  /** Divides logits and values alike. 0 is greedy. Default: 1. */
  temperature?: number;
  /** The most tokens to add, counting the one that ends the response. Default: 128. */
  maxTokens?: number;
  /**
   * Nats taken from a candidate's logit for each time that it is among the response's last 64 tokens. It is part of
   * the unsteered model, so it adds nothing to `kl`. Default: 0, which is none.
   */
  repetitionPenalty?: number;
  /** Runs with one seed draw the same numbers, whatever their gates. Default: 0. */
  seed?: number;
}

export interface GenerateOptions extends SamplingOptions {
  /** Scores the candidates at a junction. Default: none, which is plain top-k sampling. */
  value?: ValueModel;
  /** Chooses the junctions. Default: `entropyGate(1)`. */
  gate?: Gate;
  /** Multiplies the values before they are added to the logits. A negative one steers away. Default: 1. */
  weight?: number;
  /** Closes the gate after this many junctions. A veto still holds. Default: no limit. */
  maxJunctions?: number;
  /**
   * Scores each token that is drawn between junctions, so that a veto holds there too. `fromReward` does that in
   * batches, and any other `value` in a call for each. Give false to save this if `value` never vetoes. Default: true.
   */
  checkVetoes?: boolean;
  /** The response ends before the first of these texts. A stream holds back what may be the start of one. */
  stop?: string | readonly string[];
  /** An abort frees the decoder and rejects. */
  signal?: AbortSignal;
}

export type Settings = Required<Omit<GenerateOptions, 'value' | 'signal' | 'stop'>> &
  Pick<GenerateOptions, 'value' | 'signal'> & { stop: readonly string[] };

export const DEFAULT_TOP_K = 10;

export const SAMPLING_RULES: OptionRules<SamplingOptions> = {
  topK: rule.integer(1),
  temperature: rule.number(0),
  maxTokens: rule.integer(1),
  repetitionPenalty: rule.number(0, 100),
  seed: rule.seed,
};

export const GENERATE_RULES: OptionRules<GenerateOptions> = {
  ...SAMPLING_RULES,
  value: { ...rule.callback, expected: 'a function, such as fromReward(reward) or head.value' },
  gate: { ...rule.callback, expected: 'a function, such as entropyGate(1)' },
  weight: WEIGHT_RULE,
  maxJunctions: rule.integer(0),
  checkVetoes: rule.boolean,
  stop: {
    expected: 'text or an array of texts, none of them empty',
    accepts: (value) => [value].flat().every((text) => typeof text === 'string' && text !== ''),
  },
  signal: rule.signal,
};

export function withDefaults(options: GenerateOptions): Settings {
  if (options.gate && !options.value) {
    throw new TheoremkitError('INVALID_OPTION', '`gate` needs a `value` to steer by.');
  }
  const { topK = DEFAULT_TOP_K, temperature = 1, maxTokens = 128, seed = 0, value, signal } = options;
  const { gate = entropyGate(), weight = 1, maxJunctions = Infinity, checkVetoes = true } = options;
  const sampling = { topK, temperature, maxTokens, seed, repetitionPenalty: options.repetitionPenalty ?? 0 };
  return { ...sampling, value, gate, weight, maxJunctions, checkVetoes, stop: [options.stop ?? []].flat(), signal };
}
