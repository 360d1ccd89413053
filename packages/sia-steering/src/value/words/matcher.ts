// Finds a word or phrase in unfinished text, whatever its case, accents and tokens.
import { checkValue, type OptionRule, rule } from '@theoremkit/core/internal/options';
import { LETTER } from '../../head/words.js';
import { pluralsOf } from './plurals.js';

const IS_LETTER = new RegExp(`^${LETTER}$`, 'u');
/** Between the words of a phrase, a space and a hyphen are the same. */
const JOINT = /(?<=\p{L})[ -](?=\p{L})/gu;

export const WORD_RULE: OptionRule = {
  expected: 'a word or a phrase',
  accepts: (value) => typeof value === 'string' && fold(value).trim() !== '',
};

/** One spelling for all that a reader takes for the same word. */
export function fold(text: string): string {
  const plain = /^[ -~\n]*$/.test(text)
    ? text.toLowerCase()
    : text
        .normalize('NFKD')
        .replace(/[\u0300-\u036f\p{Cf}]/gu, '')
        .normalize('NFC')
        .toUpperCase()
        .toLowerCase()
        .replaceAll('ς', 'σ')
        .replaceAll('’', "'");
  return plain.replace(/\s{2,}|[^\S ]/g, ' ');
}

/** Its methods take folded text. */
export class WordMatcher {
  readonly word: string;
  /** As it was given. */
  readonly #spelling: string;
  readonly #anywhere: RegExp;
  readonly #pattern: RegExp;
  readonly #startsWithLetter: boolean;

  constructor(word: string) {
    this.word = fold(word).trim();
    this.#spelling = word.trim();
    const characters = [...this.word];
    this.#startsWithLetter = IS_LETTER.test(characters[0]);
    const before = this.#startsWithLetter ? `(?<!${LETTER})` : '';
    const after = IS_LETTER.test(characters.at(-1) as string) ? `(?!${LETTER})` : '';
    const forms = [this.word, ...pluralsOf(this.word)].map((form) =>
      form.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(JOINT, '[ -]'),
    );
    this.#anywhere = new RegExp(forms.join('|'), 'u');
    this.#pattern = new RegExp(`${before}(?:${forms.join('|')})${after}`, 'gu');
  }

  /** True also inside a longer word. */
  isIn(text: string): boolean {
    return this.#anywhere.test(text);
  }

  /** The end of the text counts as the end of a word. */
  count(text: string): number {
    return this.isIn(text) ? (text.match(this.#pattern)?.length ?? 0) : 0;
  }

  /** How many characters of the word the text ends in, short of all. */
  begun(text: string): number {
    for (let length = Math.min(this.word.length - 1, text.length); length > 0; length--) {
      if (!text.endsWith(this.word.slice(0, length))) continue;
      if (!this.#startsWithLetter || !IS_LETTER.test(text.at(-length - 1) ?? '')) return length;
    }
    return 0;
  }

  /** How the text could go on with the word: the rest of it, or all of it, also as the start of a sentence. */
  continuations(text: string): string[] {
    const word = this.#spelling;
    const space = text === '' || text.endsWith(' ') || !this.#startsWithLetter ? '' : ' ';
    const begun = this.begun(text);
    const whole = [word, word[0].toUpperCase() + word.slice(1)].map((spelling) => space + spelling);
    return [...new Set(begun > 0 && begun < word.length ? [word.slice(begun), ...whole] : whole)];
  }
}

/** How often `text` uses a word or a phrase, in any case, with any accents, or as a regular English plural. */
export function countWord(text: string, word: string): number {
  checkValue('text', text, rule.text);
  checkValue('word', word, WORD_RULE);
  return new WordMatcher(word).count(fold(text));
}
