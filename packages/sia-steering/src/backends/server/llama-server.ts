import { type ServerOptions, TheoremkitError } from '@theoremkit/core';
import { SERVER_RULES } from '@theoremkit/core/internal/http';
import { checkOptions, checkValue, rule } from '@theoremkit/core/internal/options';
import type { Candidate, Decoder, LanguageModel } from '../../language-model.js';
import { chatPieces } from '../chat.js';
import { promptStart } from '../context.js';
import { firstTokenFinder, LISTING_BIAS, listingWith } from './llama-extras.js';
import { llamaTemplate } from './llama-template.js';
import { dig, isIntegers, nativeApi, noLogprobs, PLAIN_LETTER_BIAS, readLogprob, request } from './request.js';

export interface LlamaServerOptions extends ServerOptions {
  /** The model's name, for a server that routes to several. */
  model?: string;
}

const ONE_TOKEN = { n_predict: 1, temperature: 0, cache_prompt: true };
// A control token has no text or, if the server runs with --special, text like <|im_end|> or [EOS].
const MAY_END = /^(<.+>|\[.+\])?$/;
const CERTAIN_BIAS = 1000;
// The counts are for a `fetch` that meters the calls.
const FIELDS = ['completion_probabilities', 'tokens_evaluated', 'tokens_predicted'];

/**
 * Makes the model in llama.cpp's server steerable, through its own API. That takes token ids, so the text is never
 * tokenized anew, and each request computes one token on top of the server's cache.
 * @example const model = llamaServerModel({ baseURL: 'http://127.0.0.1:8080' });
 */
export function llamaServerModel(options: LlamaServerOptions): LanguageModel {
  checkOptions(options, { ...SERVER_RULES, model: rule.text });
  checkValue('baseURL', options.baseURL, SERVER_RULES.baseURL);
  const { model, ...address } = options;
  const server = nativeApi(address);
  /** Each token that has been a candidate. */
  const known = new Map<number, { bytes: readonly number[]; isEnd: boolean }>();
  const firstTokens = firstTokenFinder(server, model);
  const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

  /** No route lists the end tokens, so the server is made to choose this one, and says whether that stopped it. */
  async function endsText(token: number, prompt: readonly number[], signal?: AbortSignal): Promise<boolean> {
    const body = { ...ONE_TOKEN, model, prompt, logit_bias: [[token, CERTAIN_BIAS]] };
    return (await request(server, 'completion', body, signal)).stop_type === 'eos';
  }

  async function top(
    prompt: readonly number[],
    k: number,
    also: readonly string[],
    signal?: AbortSignal,
  ): Promise<Candidate[]> {
    const extras = await firstTokens(also, signal);
    const body = { ...ONE_TOKEN, model, prompt, response_fields: FIELDS };
    const listing = extras.length > 0 ? listingWith(extras, k) : { n_probs: k, logit_bias: PLAIN_LETTER_BIAS };
    const step = dig(
      await request(server, 'completion', { ...body, ...listing }, signal),
      'completion_probabilities',
      0,
    );
    const entries = dig(step, extras.length > 0 ? 'top_probs' : 'top_logprobs');
    if (!Array.isArray(entries) || entries.length === 0) throw noLogprobs();
    const candidates: Candidate[] = [];
    for (const entry of entries) {
      const [token, bytes] = [dig(entry, 'id'), dig(entry, 'bytes')];
      if (typeof token !== 'number' || !isIntegers(bytes)) throw noLogprobs();
      if (!known.has(token)) {
        const isEnd = MAY_END.test(utf8.decode(Uint8Array.from(bytes))) && (await endsText(token, prompt, signal));
        known.set(token, { bytes, isEnd });
      }
      const logprob = readLogprob(extras.length > 0 ? Math.log(entry.prob) : entry.logprob);
      candidates.push({ token, logprob: extras.includes(token) ? logprob - LISTING_BIAS : logprob });
    }
    return candidates
      .sort((a, b) => b.logprob - a.logprob)
      .filter(({ token }, rank) => rank < k || extras.includes(token));
  }

  async function open([first, ...rest]: readonly string[], signal?: AbortSignal): Promise<Decoder> {
    const tokenize = async (content: string, add_special = true): Promise<number[]> => {
      const { tokens } = await request(server, 'tokenize', { model, content, add_special }, signal);
      if (isIntegers(tokens)) return tokens;
      throw new TheoremkitError('SERVER_ERROR', "This is not llama.cpp's server: /tokenize gave no token ids.");
    };
    const spelt = await tokenize(first);
    // The start token is what the server adds to nothing. It matters only if it may be there twice.
    const tokens = promptStart(spelt, spelt[0] === spelt[1] ? (await tokenize(''))[0] : undefined);
    for (const piece of rest) for (const token of await tokenize(piece, false)) tokens.push(token);
    return {
      top: (k, also = []) => top(tokens, k, also, signal),
      async push(token) {
        tokens.push(token);
      },
      // The server holds no slot between requests.
      async dispose() {},
    };
  }

  return {
    start: (prompt, { signal } = {}) => open([prompt], signal),
    startChat: async (messages, { signal } = {}) =>
      open(await chatPieces(messages, await llamaTemplate(server, model, signal)), signal),
    decode: (tokens) => utf8.decode(Uint8Array.from(tokens.flatMap((token) => known.get(token)?.bytes ?? []))),
    isEos: (token) => known.get(token)?.isEnd ?? false,
  };
}
