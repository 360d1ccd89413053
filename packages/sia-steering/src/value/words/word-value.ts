// A value model for words to favour and avoid, which is ours. A candidate that begins a word gets the soft value
// ln(1 − p + p·exp(bonus)), where p is the chance that the model finishes it, and an avoided word's bonus is −∞.
import { TheoremkitError } from '@theoremkit/core';
import { checkOptions, type OptionRule, rule } from '@theoremkit/core/internal/options';
import { quote } from '@theoremkit/core/internal/text';
import { checkModel, type LanguageModel } from '../../language-model.js';
import { steer } from '../../step/distribution.js';
import type { ValueModel, ValueQuery } from '../scores.js';
import { chanceToFinish } from './look-ahead.js';
import { fold, WORD_RULE, WordMatcher } from './matcher.js';

/** Words or phrases. Case and accents do not count, and a plural in -s or -es is the same word. */
export interface WordValueOptions {
  /** Each earns a bonus for its first use, which grows as the response goes on. Only the `topK` can earn it. */
  favor?: readonly string[];
  /** Each is vetoed as soon as the text ends in it, even where the next token would have made it a longer word. */
  avoid?: readonly string[];
  /**
   * The model that is steered, which is then asked where the first token of a longer word leads. Without it such a word
   * is noticed only at its last token, where a veto leaves a misspelling.
   */
  model?: LanguageModel;
}

const WORDS_RULE: OptionRule = {
  expected: 'an array of words, none of them blank',
  accepts: (value) => Array.isArray(value) && value.every(WORD_RULE.accepts),
};
// In nats. A rising bonus takes a natural place for the word if one comes early, and a less natural one otherwise.
const BONUS = { first: 5, perToken: 0.25, most: 12 };
/** A candidate less likely than this is not worth a look ahead for an avoided word. */
const LEAST_CHANCE = 0.01;
/** A finite value for a word that seems certain to follow, so that a guess cannot veto every candidate. */
const LEAST_ESCAPE = 1e-6;

/**
 * Steers towards some words and away from others. It costs little, so use it with `denseGate()`.
 * @example await generate(model, messages, { value: wordValue({ avoid: ['Paris'], model }), gate: denseGate() });
 */
export function wordValue(options: WordValueOptions): ValueModel {
  checkOptions(options, { favor: WORDS_RULE, avoid: WORDS_RULE, model: { ...rule.callback, accepts: () => true } });
  const { model } = options;
  if (model !== undefined) checkModel(model);
  const [favored, avoided] = [options.favor, options.avoid].map((words = []) =>
    words.map((word) => new WordMatcher(word)),
  );
  if (favored.length + avoided.length === 0) {
    throw new TheoremkitError('INVALID_OPTION', 'Give at least one word in `favor` or `avoid`.');
  }
  const torn = favored.find(({ word }) => avoided.some((matcher) => matcher.count(word) > 0));
  if (torn) throw new TheoremkitError('INVALID_OPTION', `\`favor\` has ${quote(torn.word)}, which \`avoid\` forbids.`);

  return async (query) => {
    const texts = query.texts.map(fold);
    // A model that is denied " Paris" reaches for "Paris" without the space, so a token also starts a word.
    const pieces = query.texts.map((text) => fold(text.slice(query.text.length)));
    const values: number[] = texts.map((text, i) =>
      avoided.some((matcher) => matcher.count(text) + matcher.count(pieces[i]) > 0) ? -Infinity : 0,
    );
    if (query.vetoOnly) return values;

    const bonus = Math.min(BONUS.first + BONUS.perToken * query.tokens.length, BONUS.most);
    const soFar = fold(query.text);
    for (const matcher of favored.filter((one) => one.count(soFar) === 0)) {
      const finishes = texts.map((text) => matcher.count(text) > 0);
      for (const i of texts.keys()) if (finishes[i]) values[i] += bonus;
      const begun = texts.map((text, i) => (values[i] === -Infinity ? 0 : matcher.begun(text)));
      const furthest = begun.indexOf(Math.max(...begun));
      if (!model || finishes.includes(true) || begun[furthest] <= matcher.begun(soFar)) continue;
      values[furthest] += Math.log1p((await chanceToFinish(model, query, furthest, matcher)) * Math.expm1(bonus));
    }
    if (model) await discountBeginnings(model, query, texts, avoided, values);
    return values;
  };
}

/** Lowers the values of the likely candidates that begin an avoided word. That may make others likely in turn. */
async function discountBeginnings(
  model: LanguageModel,
  query: ValueQuery,
  texts: readonly string[],
  avoided: readonly WordMatcher[],
  values: number[],
): Promise<void> {
  const logits = Float64Array.from(query.candidates, ({ logprob }) => logprob);
  const soFar = fold(query.text);
  const begins = (i: number): WordMatcher[] =>
    texts[i] === soFar ? [] : avoided.filter((matcher) => matcher.begun(texts[i]) > 0);
  const seen = new Set<number>();
  while (values.some(Number.isFinite)) {
    const { probabilities } = steer(logits, Float64Array.from(values), 1, 1);
    const next = probabilities.findIndex((chance, i) => chance >= LEAST_CHANCE && !seen.has(i) && begins(i).length > 0);
    if (next < 0) return;
    seen.add(next);
    for (const matcher of begins(next)) {
      values[next] += Math.log(Math.max(1 - (await chanceToFinish(model, query, next, matcher)), LEAST_ESCAPE));
    }
  }
}
