import { type ServerOptions, TheoremkitError } from '@theoremkit/core';
import { SERVER_RULES } from '@theoremkit/core/internal/http';
import { logSumExp } from '@theoremkit/core/internal/numeric';
import { checkOptions, checkValue, rule } from '@theoremkit/core/internal/options';
import type { Candidate, Decoder, LanguageModel } from '../../language-model.js';
import { chatTexts } from './chat-text.js';
import { completionsApi } from './completions-api.js';
import { isUsualEnd } from './end-tokens.js';

export interface CompletionsOptions extends ServerOptions {
  /** The model's name, for servers that ask for it. */
  model?: string;
  /** How the server spells the tokens that end a response. One at which it stops always does. Default: the usual ones, and in a chat the template's. */
  endTokens?: readonly string[];
}

const END = 0;

/**
 * Makes a model behind an OpenAI-style `/completions` route steerable. That API speaks text alone: the server tokenizes
 * the text anew at each step, and token ids are this object's own. If the likeliest token is part of a character,
 * the server finishes that character greedily. Other such tokens are left out.
 * @example const model = completionsModel({ baseURL: 'http://127.0.0.1:8000/v1', model: 'HuggingFaceTB/SmolLM2-135M' });
 */
export function completionsModel(options: CompletionsOptions): LanguageModel {
  checkOptions(options, { ...SERVER_RULES, model: rule.text, endTokens: rule.texts });
  checkValue('baseURL', options.baseURL, SERVER_RULES.baseURL);
  const { model, endTokens, ...server } = options;
  const api = completionsApi(server, model);
  const chatText = chatTexts(server, model);
  const texts = [''];
  const numbers = new Map([['', END]]);

  function numberOf(text: string, prompt: string, turnEnd?: string): number {
    if (endTokens ? endTokens.includes(text) : isUsualEnd(text, prompt, turnEnd)) return END;
    if (!numbers.has(text)) numbers.set(text, texts.push(text) - 1);
    return numbers.get(text) as number;
  }

  async function top(prompt: string, k: number, signal?: AbortSignal, turnEnd?: string): Promise<Candidate[]> {
    const candidates = await api.candidates(prompt, k, signal);
    const likeliest = candidates.reduce((a, b) => (b.logprob > a.logprob ? b : a));
    const logprobs = new Map<number, number>();
    for (const candidate of candidates) {
      const text = candidate.text ?? (candidate === likeliest ? await api.nextCharacter(prompt, signal) : null);
      if (text === null) continue;
      const token = numberOf(text, prompt, turnEnd);
      logprobs.set(token, logSumExp([logprobs.get(token) ?? -Infinity, candidate.logprob]));
    }
    if (logprobs.size > 0) return Array.from(logprobs, ([token, logprob]) => ({ token, logprob }));
    throw new TheoremkitError(
      'SERVER_ERROR',
      'Every candidate is only part of a character, which the model does not finish. Raise `topK`, or use llamaServerModel.',
    );
  }

  function open(prompt: string, signal?: AbortSignal, turnEnd?: string): Decoder {
    let text = prompt;
    return {
      top: (k) => top(text, k, signal, turnEnd),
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

  return {
    start: async (prompt, { signal } = {}) => open(prompt, signal),
    async startChat(messages, { signal } = {}) {
      const { text, turnEnd } = await chatText(messages, signal);
      return open(text, signal, turnEnd);
    },
    decode: (tokens) => tokens.map((token) => texts[token]).join(''),
    isEos: (token) => token === END,
  };
}
