// A value model for words to favour and avoid, which is ours. A candidate that begins a word gets the soft value
// ln(1 − p + p·exp(bonus)), where p is the chance that the model finishes it, and an avoided word's bonus is −∞.
import { TheoremkitError } from '@theoremkit/core';
import { checkOptions, isRecord, type OptionRule } from '@theoremkit/core/internal/options';
import { quote } from '@theoremkit/core/internal/text';
import { checkModel, type LanguageModel } from '../../language-model.js';
import type { ValueModel } from '../scores.js';
import { discountBeginnings, vetoes } from './avoid.js';
import { addBonuses, unusedIn } from './favor.js';
import { fold, WORD_RULE, WordMatcher } from './matcher.js';
import { singularsOf } from './plurals.js';

/** Words or phrases. Case and accents do not count, and a regular English plural is the same word. */
export interface WordValueOptions {
  /** Each earns a bonus for its first use, which grows as the response goes on. */
  favor?: readonly string[];
  /** Each is vetoed as soon as the text ends in it, even where the next token would have made it a longer word. A plural rules out its singular too. */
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

const wordValues = new WeakSet<ValueModel>();

/**
 * Steers towards some words and away from others. It costs little, so use it with `denseGate()`.
 * @example await generate(model, messages, { value: wordValue({ avoid: ['Paris'], model }), gate: denseGate() });
 */
export function wordValue(options: WordValueOptions): ValueModel {
  checkOptions(options, { favor: WORDS_RULE, avoid: WORDS_RULE, model: { expected: 'a model', accepts: isRecord } });
  const { model } = options;
  if (model !== undefined) checkModel(model);
  // A model that is denied "apples" writes "apple". A favoured word stays as given, or "Mar" would do for "Mars".
  const singulars = new Set(options.avoid?.flatMap((word) => singularsOf(fold(word).trim())));
  const [favored, avoided] = [options.favor ?? [], [...singulars]].map((words) =>
    words.map((word) => new WordMatcher(word)),
  );
  if (favored.length + avoided.length === 0) {
    throw new TheoremkitError('INVALID_OPTION', 'Give at least one word in `favor` or `avoid`.');
  }
  const torn = favored.find(({ word }) => avoided.some((matcher) => matcher.count(word) > 0));
  if (torn) throw new TheoremkitError('INVALID_OPTION', `\`favor\` has ${quote(torn.word)}, which \`avoid\` forbids.`);

  const value: ValueModel = async (query) => {
    const texts = query.texts.map(fold);
    const values = vetoes(texts, query, avoided, model);
    if (query.vetoOnly) return values;
    await addBonuses(values, texts, query, favored, model);
    await discountBeginnings(values, texts, query, avoided, model);
    return values;
  };
  value.propose = (text) => {
    const soFar = fold(text);
    return unusedIn(soFar, favored).flatMap((matcher) => matcher.continuations(soFar));
  };
  wordValues.add(value);
  return value;
}

export function isWordValue(value: ValueModel | undefined): boolean {
  return value !== undefined && wordValues.has(value);
}
