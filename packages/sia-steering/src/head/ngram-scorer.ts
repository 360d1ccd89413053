import { type NgramFeatures, NgramReader } from './ngrams.js';
import { wordsOf } from './words.js';

/** A response that has been read up to the end of a word. */
interface Bookmark {
  readonly prompt: string;
  readonly reader: NgramReader;
  /** The text up to and including the word after `offset`, which shows that the word before it is complete. */
  seen: string;
  offset: number;
  /** The weights of the features that are on, summed. */
  total: number;
}

const MOST_BOOKMARKS = 64;

/** Sums the weights of n-grams. It remembers recent responses, so that a junction costs only their new words. */
export class NgramScorer {
  readonly #features: Required<NgramFeatures>;
  readonly #weights: ReadonlyMap<number, number>;
  readonly #bookmarks: Bookmark[] = [];

  constructor(features: Required<NgramFeatures>, weights: ReadonlyMap<number, number>) {
    this.#features = features;
    this.#weights = weights;
  }

  /** `start` is the response so far. A value model that wraps this one may have edited `texts` so that they lack it. */
  score(prompt: string, texts: readonly string[], start: string): number[] {
    const shared = texts.every((text) => text.startsWith(start)) ? start : '';
    const bookmark = this.#bookmarkFor(prompt, shared);
    const words = wordsOf(shared, bookmark.offset);
    // The last word stays unread, since the next token may lengthen it.
    if (words.length > 1) {
      bookmark.total = this.#add(bookmark.total, bookmark.reader.read(words.slice(0, -1)));
      bookmark.offset = words[words.length - 2].end;
      bookmark.seen = shared;
    }
    return texts.map((text) => this.#add(bookmark.total, bookmark.reader.peek(wordsOf(text, bookmark.offset))));
  }

  #add(total: number, features: readonly number[]): number {
    return features.reduce((sum, feature) => sum + (this.#weights.get(feature) ?? 0), total);
  }

  #bookmarkFor(prompt: string, text: string): Bookmark {
    const at = this.#bookmarks.findLastIndex((mark) => mark.prompt === prompt && text.startsWith(mark.seen));
    const bookmark = at >= 0 ? this.#bookmarks.splice(at, 1)[0] : this.#begin(prompt);
    if (this.#bookmarks.push(bookmark) > MOST_BOOKMARKS) this.#bookmarks.shift();
    return bookmark;
  }

  #begin(prompt: string): Bookmark {
    const reader = new NgramReader(prompt, this.#features);
    return { prompt, reader, seen: '', offset: 0, total: this.#add(0, reader.ofPrompt) };
  }
}
