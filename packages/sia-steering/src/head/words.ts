// Scripts that are written without spaces count a character as a word, and so does each sign.
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
export const LETTER: string = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])`;
const WORD = new RegExp(String.raw`${LETTER}+|\n|\S`, 'gu');

export interface Word {
  readonly text: string;
  /** Where it ends in the whole text. */
  readonly end: number;
}

/** The words, signs and line breaks of `text` from the offset `from` on. More text can change only the last one. */
export function wordsOf(text: string, from = 0): Word[] {
  return Array.from(text.slice(from).matchAll(WORD), ({ 0: word, index }) => ({
    text: word,
    end: from + index + word.length,
  }));
}
