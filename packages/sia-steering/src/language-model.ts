import { TheoremkitError } from '@theoremkit/core';
import { quote } from '@theoremkit/core/internal/text';
import type { Message } from './prompt.js';

/** One of the likeliest next tokens. */
export interface Candidate {
  readonly token: number;
  /** In nats, and right up to a constant that all candidates of a step share, so a logit will do. */
  readonly logprob: number;
}

/** One text in the making, with its key/value cache. */
export interface Decoder {
  /** The prompt's tokens, or its last few. Some tokenizers need them to place the response's first space. */
  readonly promptTokens?: readonly number[];
  /** Up to `k` of the likeliest next tokens, likeliest first. A back end that can adds the first token of each of `also`. */
  top(k: number, also?: readonly string[]): Promise<readonly Candidate[]>;
  /** Appends a token. */
  push(token: number): Promise<void>;
  /** Frees the cache. Called once, and after an abort perhaps while `top` is still at work. */
  dispose(): Promise<void>;
}

/** What steering needs of a language model. The subpaths of this package make one of each supported runtime. */
export interface LanguageModel {
  start(prompt: string, options?: { signal?: AbortSignal }): Promise<Decoder>;
  /** Starts the answer to a chat, in the model's own template. Without it, the model takes only text. */
  startChat?(messages: readonly Message[], options?: { signal?: AbortSignal }): Promise<Decoder>;
  /** The text of these tokens, with U+FFFD for bytes that are not a whole character. */
  decode(tokens: readonly number[]): string;
  /** True for a token that ends the response. */
  isEos(token: number): boolean;
}

export function checkModel(model: LanguageModel): void {
  if ([model?.start, model?.decode, model?.isEos].every((method) => typeof method === 'function')) return;
  throw new TheoremkitError(
    'INVALID_DATA',
    `The model must have start, decode and isEos, got ${quote(model)}. Wrap yours with transformersModel, llamaCppModel, llamaServerModel or completionsModel.`,
  );
}

export function checkDecoder(decoder: Decoder): Decoder {
  if ([decoder?.top, decoder?.push, decoder?.dispose].every((method) => typeof method === 'function')) return decoder;
  throw new TheoremkitError(
    'INVALID_DATA',
    `The model's start must give a decoder with top, push and dispose, got ${quote(decoder)}.`,
  );
}

export function textOf(model: LanguageModel, tokens: readonly number[]): string {
  const text = model.decode(tokens);
  if (typeof text === 'string') return text;
  throw new TheoremkitError('INVALID_DATA', `The model's decode must return text, got ${quote(text)}.`);
}

/** Checked, since a promise would pass for true and end every response at once. */
export function isEnd(model: LanguageModel, token: number): boolean {
  const answer = model.isEos(token);
  if (typeof answer === 'boolean') return answer;
  throw new TheoremkitError('INVALID_DATA', `The model's isEos must return true or false, got ${quote(answer)}.`);
}
