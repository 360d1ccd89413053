import type { LanguageModelUsage } from 'ai';
import type { JudgeContext } from '../judges/judge.js';
import type { Usage } from './model.js';

/** Where an LLM judge reports its tokens to the middleware, also if the caller's own judge gave it a copied context. */
export const JUDGE_USAGES = Symbol('judge usages');
export type MeteredContext = JudgeContext & { [JUDGE_USAGES]?: Usage[] };

/** A count stays unknown only if no call reported it. */
export function totalUsage(usages: readonly Usage[]): Usage {
  const add = (count: (usage: Usage) => number | undefined): number | undefined => {
    const known = usages.map(count).filter((tokens) => tokens !== undefined);
    return known.length > 0 ? known.reduce((a, b) => a + b) : undefined;
  };
  return {
    inputTokens: {
      total: add(({ inputTokens }) => inputTokens.total),
      noCache: add(({ inputTokens }) => inputTokens.noCache),
      cacheRead: add(({ inputTokens }) => inputTokens.cacheRead),
      cacheWrite: add(({ inputTokens }) => inputTokens.cacheWrite),
    },
    outputTokens: {
      total: add(({ outputTokens }) => outputTokens.total),
      text: add(({ outputTokens }) => outputTokens.text),
      reasoning: add(({ outputTokens }) => outputTokens.reasoning),
    },
  };
}

/** What `generateText` reports, in the form that providers use. */
export function asProviderUsage({
  inputTokens,
  inputTokenDetails,
  outputTokens,
  outputTokenDetails,
}: LanguageModelUsage): Usage {
  const { noCacheTokens, cacheReadTokens, cacheWriteTokens } = inputTokenDetails;
  return {
    inputTokens: {
      total: inputTokens,
      noCache: noCacheTokens,
      cacheRead: cacheReadTokens,
      cacheWrite: cacheWriteTokens,
    },
    outputTokens: {
      total: outputTokens,
      text: outputTokenDetails.textTokens,
      reasoning: outputTokenDetails.reasoningTokens,
    },
  };
}
