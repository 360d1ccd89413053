import { TheoremkitError } from '@theoremkit/core';
import { quote } from '@theoremkit/core/internal/text';
import { abortable, onAbort } from '@theoremkit/core/internal/work';
import { type Candidate, checkDecoder, type Decoder, type LanguageModel } from '../language-model.js';
import type { Prompt } from '../prompt.js';
import { isScore } from '../step/distribution.js';

/** A decoder whose answers are checked, whose calls heed `signal`, and which is disposed of exactly once. */
export async function openDecoder(
  model: LanguageModel,
  prompt: Prompt,
  signal: AbortSignal | undefined,
): Promise<Decoder> {
  signal?.throwIfAborted();
  const starting = Promise.resolve(start(model, prompt, signal));
  let disposal: Promise<void> | undefined;
  const dispose = (): Promise<void> => {
    stopListening();
    disposal ??= starting.then((started) => started.dispose());
    return disposal;
  };
  // An abort may come before the decoder exists, or while nobody is asking the stream for a step.
  const abandon = (): void => void dispose().catch(() => {});
  const stopListening = onAbort(signal, abandon);

  const decoder = await abortable(starting.then(checkDecoder), signal).catch((error) => {
    abandon();
    throw error;
  });
  return {
    promptTokens: decoder.promptTokens,
    async top(k, also = []) {
      signal?.throwIfAborted();
      const asked = also.length > 0 ? decoder.top(k, also) : decoder.top(k);
      return likeliest(await abortable(asked, signal), k + also.length);
    },
    async push(token) {
      signal?.throwIfAborted();
      await abortable(decoder.push(token), signal);
    },
    dispose,
  };
}

function start(model: LanguageModel, prompt: Prompt, signal: AbortSignal | undefined): Promise<Decoder> {
  if (typeof prompt === 'string') return model.start(prompt, { signal });
  if (typeof model.startChat === 'function') return model.startChat(prompt, { signal });
  throw new TheoremkitError('INVALID_DATA', 'This model has no startChat, so its prompt must be text.');
}

function likeliest(candidates: readonly Candidate[], k: number): Candidate[] {
  if (!Array.isArray(candidates)) {
    throw new TheoremkitError('INVALID_DATA', `The model must give an array of candidates, got ${quote(candidates)}.`);
  }
  for (const candidate of candidates) {
    if (Number.isInteger(candidate?.token) && isScore(candidate.logprob)) continue;
    throw new TheoremkitError(
      'INVALID_DATA',
      `The model gave the token ${quote(candidate?.token)} the log-probability ${quote(candidate?.logprob)}. Each candidate needs a whole token id and a finite score; NaN often comes from an overflow in half precision.`,
    );
  }
  const possible = candidates.filter(({ logprob }) => logprob > -Infinity);
  if (possible.length === 0) throw new TheoremkitError('INVALID_DATA', 'The model gave no possible next token.');
  return possible.sort((a, b) => b.logprob - a.logprob).slice(0, k);
}
