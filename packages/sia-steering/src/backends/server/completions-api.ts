// The two questions that steering asks of an OpenAI-style /completions route, with each server's way of answering.
import { type ServerOptions, TheoremkitError } from '@theoremkit/core';
import { DEFAULT_TOP_K } from '../../decode/options.js';
import { readCandidates } from './candidates.js';
import { dig, PLAIN_LETTER_BIAS, request } from './request.js';
import { type CandidateSource, isSglang, sglangCandidates } from './sglang.js';

export interface CompletionsApi {
  readonly candidates: CandidateSource;
  /** The greedy continuation up to its first character of several bytes, or `null` if its bytes make none. */
  nextCharacter(prompt: string, signal?: AbortSignal): Promise<string | null>;
}

const OPENAI_MOST_LOGPROBS = 5;
// Twice the bytes of a character, as a token can end one and start the next, and vLLM then holds back both.
const MOST_FRAGMENTS = 8;
const UP_TO_MULTIBYTE = /^\p{ASCII}*[^\p{ASCII}\uFFFD]/u;

export function completionsApi(server: ServerOptions, model: string | undefined): CompletionsApi {
  let sglang: CandidateSource | undefined;
  let isCapped = false;

  async function complete(prompt: string, extras: object, signal?: AbortSignal): Promise<unknown> {
    const body = { model, prompt, max_tokens: 1, temperature: 0, ...extras };
    const reply = await request(server, 'completions', body, signal).catch((error) => {
      // llama.cpp fails if its text ends inside a character.
      if (error?.message?.includes('Failed to parse input')) return { choices: [{ text: '\uFFFD' }] };
      throw error;
    });
    if (dig(reply, 'system_fingerprint') !== 'fp_ollama') return dig(reply, 'choices', 0);
    throw ollamaRefusal();
  }

  /** The default `topK` falls to OpenAI's cap on a server that refuses it. A larger one is the caller's to lower. */
  async function completeWithLogprobs(prompt: string, k: number, signal?: AbortSignal): Promise<unknown> {
    const mayFall = k > OPENAI_MOST_LOGPROBS && k <= DEFAULT_TOP_K;
    if (!(mayFall && isCapped)) {
      try {
        return await complete(prompt, { logprobs: k }, signal);
      } catch (cause) {
        if (
          !(
            cause instanceof TheoremkitError &&
            [400, 422].includes(cause.status ?? 0) &&
            /logprobs/.test(cause.message)
          )
        )
          throw cause;
        if (!mayFall) {
          const message = `The server refuses to list ${k} candidates, so lower \`topK\`. ${cause.message}`;
          throw new TheoremkitError('SERVER_ERROR', message, { cause, status: cause.status });
        }
      }
    }
    const choice = await completeWithLogprobs(prompt, OPENAI_MOST_LOGPROBS, signal);
    isCapped = true;
    return choice;
  }

  return {
    async candidates(prompt, k, signal) {
      if (sglang) return sglang(prompt, k, signal);
      const choice = await completeWithLogprobs(prompt, k, signal);
      if (isSglang(choice)) {
        sglang ??= sglangCandidates(server, model);
        return sglang(prompt, k, signal);
      }
      const isFragment = String(dig(choice, 'text')).endsWith('\uFFFD');
      if (!isFragment || dig(choice, 'logprobs')) return readCandidates(choice);
      // Only llama.cpp lists nothing beside a byte fragment, and other servers would refuse this bias.
      return readCandidates(await complete(prompt, { logprobs: k, logit_bias: PLAIN_LETTER_BIAS }, signal));
    },

    async nextCharacter(prompt, signal) {
      // A token at a time, since one too many may start another character, and make llama.cpp fail.
      for (let tokens = 2; tokens <= MOST_FRAGMENTS; tokens++) {
        const text = dig(await complete(prompt, { max_tokens: tokens }, signal), 'text');
        const found = typeof text === 'string' && UP_TO_MULTIBYTE.exec(text);
        if (found) return found[0];
      }
      return null;
    },
  };
}

export function ollamaRefusal(): TheoremkitError {
  return new TheoremkitError(
    'SERVER_ERROR',
    "Ollama's /completions gives no log-probabilities, and steering needs them. Load the model's GGUF file, which `ollama show --modelfile NAME` names, with llamaCppModel, or serve it with llama-server for llamaServerModel.",
  );
}
