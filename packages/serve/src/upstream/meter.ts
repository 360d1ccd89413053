import { sum } from '@theoremkit/core/internal/numeric';
import type { Json } from '../http/body.js';
import { directFetch } from './upstream.js';

export type Purpose = 'sampling' | 'judging' | 'token_lookup';

interface Counts {
  usage?: { prompt_tokens?: number; completion_tokens?: number } | null;
  /** llama.cpp's, in each chunk under `timings_per_token`. */
  timings?: { cache_n?: number; prompt_n?: number; predicted_n?: number };
  /** llama.cpp's own route. */
  tokens_evaluated?: number;
  tokens_predicted?: number;
  /** SGLang's own route. */
  meta_info?: Counts['usage'];
  choices?: unknown[];
}

/** The tokens of one call that generates, as far as they are known. */
export class Tally {
  promptTokens: number | undefined;
  completionTokens: number | undefined;
  /** Each holds about a token, so they stand in for a count that the upstream did not live to give. */
  chunks = 0;
  isFinished = false;

  constructor(readonly purpose: Purpose) {}

  /** Takes a whole reply, or a chunk of one. */
  read(reply: Json): void {
    const { usage, timings, tokens_evaluated, tokens_predicted, meta_info, choices } = reply as Counts;
    const counts = usage ?? meta_info;
    const timed = timings?.prompt_n === undefined ? undefined : timings.prompt_n + (timings.cache_n ?? 0);
    this.promptTokens = counts?.prompt_tokens ?? tokens_evaluated ?? timed ?? this.promptTokens;
    this.completionTokens =
      counts?.completion_tokens ?? tokens_predicted ?? timings?.predicted_n ?? this.completionTokens;
    if (choices?.length) this.chunks++;
  }
}

const GENERATES = /\/(completions?|generate)$/;

/** Counts all that one request costs upstream. */
export class Meter {
  readonly #tallies: Tally[] = [];

  open(purpose: Purpose): Tally {
    const tally = new Tally(purpose);
    this.#tallies.push(tally);
    return tally;
  }

  /** A `fetch` that counts the replies, for calls that are not streamed. */
  fetchFor(purpose: Purpose): typeof fetch {
    return async (url, init) => {
      const response = await directFetch(url, init);
      if (!response.ok || !GENERATES.test(new URL(url as string).pathname)) return response;
      const tally = this.open(purpose);
      const text = await response.text();
      try {
        tally.read(JSON.parse(text));
        tally.isFinished = true;
      } catch {
        // The adapter says what is wrong with it.
      }
      return new Response(text, response);
    };
  }

  /** OpenAI's `usage`, with its parts. */
  usage(): Json {
    const purposes = [...new Set(this.#tallies.map(({ purpose }) => purpose))];
    const parts = purposes.map((purpose) => totalOf(this.#tallies.filter((tally) => tally.purpose === purpose)));
    const [prompt_tokens, completion_tokens] = (['prompt_tokens', 'completion_tokens'] as const).map((name) =>
      sum(parts.map((part) => part[name])),
    );
    const isCounted = (tally: Tally): boolean =>
      tally.isFinished && tally.promptTokens !== undefined && tally.completionTokens !== undefined;
    return {
      prompt_tokens,
      completion_tokens,
      total_tokens: prompt_tokens + completion_tokens,
      upstream_calls: this.#tallies.length,
      estimated_calls: this.#tallies.filter((tally) => !isCounted(tally)).length,
      ...Object.fromEntries(purposes.map((purpose, i) => [purpose, parts[i]])),
    };
  }
}

function totalOf(tallies: readonly Tally[]): Record<'calls' | 'prompt_tokens' | 'completion_tokens', number> {
  // The rollouts of a request share their prompt.
  const usualPrompt = tallies.find(({ promptTokens }) => promptTokens !== undefined)?.promptTokens ?? 0;
  return {
    calls: tallies.length,
    prompt_tokens: sum(tallies.map(({ promptTokens }) => promptTokens ?? usualPrompt)),
    completion_tokens: sum(tallies.map(({ completionTokens, chunks }) => completionTokens ?? chunks)),
  };
}
