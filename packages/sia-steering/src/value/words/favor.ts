import type { LanguageModel } from '../../language-model.js';
import type { ValueQuery } from '../scores.js';
import { chanceToFinish } from './look-ahead.js';
import { fold, type WordMatcher } from './matcher.js';

// In nats. A rising bonus takes a natural place for the word if one comes early, and a less natural one otherwise.
const BONUS = { first: 5, perToken: 0.2, most: 24 };
/** A short answer would end before a favoured word has had its chance. */
const EARLY_END = { tokens: 80, cost: 8 };
/** A candidate that stays this many nats below the likeliest even with the bonus is not worth a look ahead. */
const OUT_OF_REACH = 4;
const MOST_LOOKS = 2;

/** The words that `text` has yet to use. Only a first use earns a bonus, so nothing is gained by repeating one. */
export function unusedIn(text: string, favored: readonly WordMatcher[]): WordMatcher[] {
  return favored.filter((matcher) => matcher.count(text) === 0);
}

/** Raises the values of the candidates that finish or begin a favoured word. `texts` are folded. */
export async function addBonuses(
  values: number[],
  texts: readonly string[],
  query: ValueQuery,
  favored: readonly WordMatcher[],
  model: LanguageModel | undefined,
): Promise<void> {
  const { candidates, tokens } = query;
  const bonus = Math.min(BONUS.first + BONUS.perToken * tokens.length, BONUS.most);
  const soFar = fold(query.text);
  const unused = unusedIn(soFar, favored);
  if (unused.length > 0 && tokens.length < EARLY_END.tokens) {
    for (const [i, { token }] of candidates.entries()) if (model?.isEos(token)) values[i] -= EARLY_END.cost;
  }
  // Going on to a longer word gives the bonus back, or "ocean" could earn it again and again as "oceanographer".
  for (const matcher of favored.filter((one) => !unused.includes(one))) {
    for (const [i, text] of texts.entries()) if (matcher.count(text) === 0) values[i] -= bonus;
  }
  for (const matcher of unused) {
    const finishing = [...texts.keys()].filter((i) => matcher.count(texts[i]) > 0);
    for (const i of finishing) values[i] += bonus;
    if (!model || finishing.length > 0) continue;

    const begun = texts.map((text) => (text === soFar ? 0 : matcher.begun(text)));
    const isInReach = (i: number): boolean => candidates[i].logprob + bonus > candidates[0].logprob - OUT_OF_REACH;
    const beginning = [...texts.keys()].filter((i) => begun[i] > 0 && values[i] > -Infinity && isInReach(i));
    for (const i of beginning.sort((a, b) => begun[b] - begun[a]).slice(0, MOST_LOOKS)) {
      values[i] += Math.log1p((await chanceToFinish(model, query, i, matcher)) * Math.expm1(bonus));
    }
  }
}
