import { TheoremkitError } from '@theoremkit/core';
import { isList } from '@theoremkit/core/internal/options';
import { plural, quote } from '@theoremkit/core/internal/text';
import { callBack } from '@theoremkit/core/internal/work';
import type { Candidate } from '../language-model.js';
import type { PromptFields } from '../prompt.js';
import { isScore } from '../step/distribution.js';

/** One number for each text, where higher is better and −∞ is a veto. */
export type Scores = ArrayLike<number> | PromiseLike<ArrayLike<number>>;

/** The candidates of one step. A value model with a tokenizer of its own needs only `prompt` and `texts`. */
export interface ValueQuery extends PromptFields {
  /** The response so far. */
  readonly text: string;
  /** The same, in the language model's tokens. */
  readonly tokens: readonly number[];
  readonly candidates: readonly Candidate[];
  /** The response as each candidate would leave it. An end token leaves it as it is, and `stop` cuts it. */
  readonly texts: readonly string[];
  /** How many tokens may follow the candidate. */
  readonly tokensLeft: number;
  /** The run's stop sequences. */
  readonly stop?: readonly string[];
  /** True between junctions, where all that counts is whether a value is −∞. */
  readonly vetoOnly?: boolean;
  readonly signal?: AbortSignal;
}

/** Says how good a response each candidate leads to. */
export interface ValueModel {
  (query: ValueQuery): Scores;
  /**
   * Texts that might follow the response so far. On llama-server and transformers their first tokens join the `topK`
   * at their own odds, so the unsteered distribution that `kl` refers to has them too.
   */
  propose?(text: string): readonly string[];
}

export interface TextContext extends PromptFields {
  readonly signal?: AbortSignal;
}

/** Scores a batch of responses to one prompt. The texts do not include the prompt. */
export type Reward = (texts: readonly string[], context: TextContext) => Scores;

/** Calls a value model or a reward, and checks its answer. */
export async function askForScores(
  name: string,
  call: () => Scores,
  texts: readonly string[],
  signal: AbortSignal | undefined,
): Promise<Float64Array> {
  const scores: unknown = await callBack(name, call, signal);
  if (!isList(scores) || scores.length !== texts.length) {
    const found = isList(scores) ? plural(scores.length, 'score') : quote(scores);
    throw new TheoremkitError(
      'CALLBACK_FAILED',
      `${name} gave ${found} for ${plural(texts.length, 'text')}. It must give an array with one number for each.`,
    );
  }
  return Float64Array.from(texts, (text, i) => {
    const score = scores[i];
    if (isScore(score)) return score;
    throw new TheoremkitError(
      'CALLBACK_FAILED',
      `${name} gave ${quote(score)} for the text ${quote(text.length > 50 ? `…${text.slice(-50)}` : text)}. A score must be a finite number, or -Infinity for a veto.`,
    );
  });
}

/** Scores `texts` in one batch, in which each distinct text stands once. */
export async function scoreTexts(reward: Reward, texts: readonly string[], context: TextContext): Promise<number[]> {
  const distinct = [...new Set(texts)];
  const scores = await askForScores('The reward', () => reward([...distinct], context), distinct, context.signal);
  const scoreOf = new Map(distinct.map((text, i) => [text, scores[i]]));
  return texts.map((text) => scoreOf.get(text) as number);
}
