import { type ServerOptions, TheoremkitError } from '@theoremkit/core';
import { checkOptions, checkValue, isRecord, logSumExp, rule, SERVER_RULES } from '@theoremkit/core/internal';
import type { Candidate, Decoder, LanguageModel } from '../../language-model.js';
import { dig, isIntegers, noLogprobs, PLAIN_LETTER_BIAS, readLogprob, request } from './request.js';

export interface CompletionsOptions extends ServerOptions {
  /** The model's name, for servers that ask for it. */
  model?: string;
  /** How the server spells the tokens that end a response. One without text always does. Default: the usual ones. */
  endTokens?: readonly string[];
}

/** A candidate as the server spells it. `text` is `null` for part of a character. */
interface Spelt {
  readonly text: string | null;
  readonly logprob: number;
}

const USUAL_END_TOKENS = [
  '<|endoftext|>',
  '<|im_end|>',
  '<|end_of_text|>',
  '<|eot_id|>',
  '<|end|>',
  '</s>',
  '<eos>',
  '<end_of_turn>',
];
const END = 0;

/**
 * Makes a model behind an OpenAI-style `/completions` route steerable. That API speaks text alone: the server tokenizes
 * the text anew at each step, candidates that are part of a character are left out, and token numbers are this object's own.
 * @example const model = completionsModel({ baseURL: 'http://127.0.0.1:8000/v1', model: 'HuggingFaceTB/SmolLM2-135M' });
 */
export function completionsModel(options: CompletionsOptions): LanguageModel {
  checkOptions(options, { ...SERVER_RULES, model: rule.text, endTokens: rule.texts });
  checkValue('baseURL', options.baseURL, SERVER_RULES.baseURL);
  const { model, endTokens = USUAL_END_TOKENS, ...server } = options;
  const texts = [''];
  const numbers = new Map(['', ...endTokens].map((text) => [text, END]));

  function numberOf(text: string): number {
    if (!numbers.has(text)) numbers.set(text, texts.push(text) - 1);
    return numbers.get(text) as number;
  }

  async function ask(prompt: string, k: number, signal?: AbortSignal): Promise<Spelt[]> {
    const complete = async (extras?: object): Promise<unknown> => {
      const body = { model, prompt, max_tokens: 1, temperature: 0, logprobs: k, ...extras };
      return dig(await request(server, 'completions', body, signal), 'choices', 0);
    };
    // If its own choice is not a whole character, llama.cpp fails, or lists nothing. Other servers would refuse the cure.
    const first = await complete().catch((error: Error) => {
      if (error?.message?.includes('Failed to parse input')) return { text: '\uFFFD' };
      throw error;
    });
    const needsCure = dig(first, 'text') === '\uFFFD' && !dig(first, 'logprobs');
    const spelt = readCandidates(needsCure ? await complete({ logit_bias: PLAIN_LETTER_BIAS }) : first);
    if (spelt) return spelt;
    throw noLogprobs();
  }

  async function top(prompt: string, k: number, signal?: AbortSignal): Promise<Candidate[]> {
    const logprobs = new Map<number, number>();
    for (const { text, logprob } of await ask(prompt, k, signal)) {
      if (text === null) continue;
      const token = numberOf(text);
      logprobs.set(token, logSumExp([logprobs.get(token) ?? -Infinity, logprob]));
    }
    if (logprobs.size > 0) return Array.from(logprobs, ([token, logprob]) => ({ token, logprob }));
    throw new TheoremkitError(
      'SERVER_ERROR',
      'Every candidate is only part of a character, which an API of text cannot take back. Raise `topK`, or use llamaServerModel.',
    );
  }

  async function start(prompt: string, { signal }: { signal?: AbortSignal } = {}): Promise<Decoder> {
    let text = prompt;
    return {
      top: (k) => top(text, k, signal),
      async push(token) {
        if (texts[token] === undefined) {
          throw new TheoremkitError(
            'INVALID_DATA',
            `Token ${token} is from another model. Each completionsModel numbers its own.`,
          );
        }
        text += texts[token];
      },
      async dispose() {},
    };
  }

  return { start, decode: (tokens) => tokens.map((token) => texts[token]).join(''), isEos: (token) => token === END };
}

/** From the chat shape, which llama.cpp answers in, or from OpenAI's older one. */
function readCandidates(choice: unknown): Spelt[] | undefined {
  const listed = dig(choice, 'logprobs', 'content', 0, 'top_logprobs');
  if (Array.isArray(listed) && listed.length > 0) {
    return listed.map((entry) => ({
      text: wholeText(dig(entry, 'token'), dig(entry, 'bytes')),
      logprob: readLogprob(dig(entry, 'logprob')),
    }));
  }
  const keyed = dig(choice, 'logprobs', 'top_logprobs', 0);
  if (isRecord(keyed) && Object.keys(keyed).length > 0) {
    return Object.entries(keyed).map(([token, logprob]) => ({ text: wholeText(token), logprob: readLogprob(logprob) }));
  }
  // Some servers list nothing for a step whose likeliest token ends the text.
  const hasEnded = dig(choice, 'finish_reason') === 'stop' && dig(choice, 'text') === '';
  return hasEnded && isRecord(dig(choice, 'logprobs')) ? [{ text: '', logprob: 0 }] : undefined;
}

function wholeText(token: unknown, bytes?: unknown): string | null {
  const text = isIntegers(bytes) ? new TextDecoder('utf-8', { ignoreBOM: true }).decode(Uint8Array.from(bytes)) : token;
  if (typeof text !== 'string') throw noLogprobs();
  // OpenAI spells part of a character as bytes:\xe2\x80.
  return /\uFFFD|^bytes:.*\\x/.test(text) ? null : text;
}
