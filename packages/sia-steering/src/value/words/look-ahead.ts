// The chance that a model finishes a word that a candidate begins, along the likeliest spelling. A step for each token
// that is left of the word, and seldom more than one, as most beginnings lead elsewhere.
import { openDecoder } from '../../decode/session.js';
import { TextBuffer } from '../../decode/text-buffer.js';
import type { LanguageModel } from '../../language-model.js';
import { steer } from '../../step/distribution.js';
import type { ValueQuery } from '../scores.js';
import { fold, type WordMatcher } from './matcher.js';

// Every server lists this many.
const CANDIDATES = 10;

export async function chanceToFinish(
  model: LanguageModel,
  query: ValueQuery,
  candidate: number,
  matcher: WordMatcher,
): Promise<number> {
  const decoder = await openDecoder(model, query.messages ?? query.prompt, query.signal);
  try {
    const buffer = new TextBuffer(model, decoder.promptTokens);
    const push = (token: number): Promise<void> => {
      buffer.push(token);
      return decoder.push(token);
    };
    for (const token of [...query.tokens, query.candidates[candidate].token]) await push(token);
    const uses = matcher.count(fold(buffer.text));
    let [reached, finished] = [1, 0];
    for (let left = query.tokensLeft; left > 0; left--) {
      const top = await decoder.top(CANDIDATES, matcher.continuations(fold(buffer.text)).slice(0, 1));
      const { base } = steer(
        Float64Array.from(top, ({ logprob }) => logprob),
        undefined,
        0,
        1,
      );
      const texts = top.map(({ token }) => fold(buffer.text + buffer.peek(token)));
      for (const [i, text] of texts.entries()) if (matcher.count(text) > uses) finished += reached * base[i];
      const begun = matcher.begun(fold(buffer.text));
      const next = texts.findIndex((text) => matcher.count(text) <= uses && matcher.begun(text) > begun);
      if (next < 0 || reached * base[next] < finished / 100) break;
      reached *= base[next];
      await push(top[next].token);
    }
    return Math.min(finished, 1);
  } finally {
    await decoder.dispose();
  }
}
