// llama.cpp's server lists only the likeliest tokens. A known bias lifts others among them, and is then taken off again.
import type { ServerOptions } from '@theoremkit/core';
import { dig, request } from './request.js';

/** Larger than any gap between logits that matters, yet the other tokens' chances stay within single precision. */
export const LISTING_BIAS = 40;

/** The part of a request that lists `extras` and at least the `k` likeliest tokens, with their chances after the bias. */
export function listingWith(extras: readonly number[], k: number): object {
  const count = k + extras.length;
  return {
    n_probs: count,
    top_k: count,
    samplers: ['top_k'],
    temperature: 1,
    post_sampling_probs: true,
    logit_bias: extras.map((token) => [token, LISTING_BIAS]),
  };
}

/** Gives the distinct first tokens of texts, but none that is part of a character, beside which nothing is listed. */
export function firstTokenFinder(
  server: ServerOptions,
  model: string | undefined,
): (texts: readonly string[], signal?: AbortSignal) => Promise<number[]> {
  const known = new Map<string, unknown>();
  return async (texts, signal) => {
    for (const content of texts.filter((text) => !known.has(text))) {
      const first = dig(await request(server, 'tokenize', { model, content, with_pieces: true }, signal), 'tokens', 0);
      known.set(content, typeof dig(first, 'piece') === 'string' && dig(first, 'id'));
    }
    return [...new Set(texts.map((text) => known.get(text)))].filter((token) => typeof token === 'number');
  };
}
