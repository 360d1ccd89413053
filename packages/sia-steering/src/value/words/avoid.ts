import type { LanguageModel } from '../../language-model.js';
import { steer } from '../../step/distribution.js';
import type { ValueQuery } from '../scores.js';
import { chanceToFinish } from './look-ahead.js';
import { fold, type WordMatcher } from './matcher.js';

/** A candidate less likely than this is not worth a look ahead. */
const LEAST_CHANCE = 0.01;
/** A word that seems certain to follow still gets a finite value, so that a guess cannot veto every candidate. */
const LEAST_ESCAPE = 1e-6;
/** In nats. Denied the word that it wants, a model starts to spell it another way, as in "par-lis". */
const NEAR_MISS_COST = 6;

/** −∞ for each candidate that finishes an avoided word, and 0 for the others. `texts` are folded. */
export function vetoes(
  texts: readonly string[],
  query: ValueQuery,
  avoided: readonly WordMatcher[],
  model: LanguageModel | undefined,
): number[] {
  // A model that is denied " Paris" reaches for "Paris" without the space, so the start of a token also starts a word.
  const startsAtToken = (matcher: WordMatcher, i: number): boolean => {
    const piece = query.texts[i].slice(query.text.length);
    const before = query.tokens.slice(-matcher.word.length);
    const leads = ['', ...(model ? before.map((_, from) => model.decode(before.slice(from))) : [])];
    return leads.some((lead) => matcher.count(fold(lead + piece)) > matcher.count(fold(lead)));
  };
  return texts.map((text, i) =>
    avoided.some((matcher) => matcher.isIn(text) && (matcher.count(text) > 0 || startsAtToken(matcher, i)))
      ? -Infinity
      : 0,
  );
}

/** Lowers the values of the likely candidates that begin an avoided word. That may make others likely in turn. */
export async function discountBeginnings(
  values: number[],
  texts: readonly string[],
  query: ValueQuery,
  avoided: readonly WordMatcher[],
  model: LanguageModel | undefined,
): Promise<void> {
  const soFar = fold(query.text);
  const begins = (i: number): WordMatcher[] =>
    texts[i] === soFar ? [] : avoided.filter((matcher) => matcher.begun(texts[i]) > 0);
  const denied = avoided.filter((matcher) => matcher.count(texts[0]) > 0);
  for (const [i, text] of texts.entries()) {
    if (text !== soFar && denied.some((matcher) => matcher.begun(text) > 1)) values[i] -= NEAR_MISS_COST;
  }

  const logits = Float64Array.from(query.candidates, ({ logprob }) => logprob);
  const seen = new Set<number>();
  while (model && values.some(Number.isFinite)) {
    const { probabilities } = steer(logits, Float64Array.from(values), 1, 1);
    const next = probabilities.findIndex((chance, i) => chance >= LEAST_CHANCE && !seen.has(i) && begins(i).length > 0);
    if (next < 0) return;
    seen.add(next);
    for (const matcher of begins(next)) {
      values[next] += Math.log(Math.max(1 - (await chanceToFinish(model, query, next, matcher)), LEAST_ESCAPE));
    }
  }
}
