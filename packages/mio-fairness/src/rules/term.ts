import type { Patterns } from '../train/task.js';

/** A conjunction. The literal 2f asks for feature f, and 2f + 1 for its absence. They are in ascending order. */
export type Term = readonly number[];

/** Sets of patterns, 32 to a word. */
export class Covers {
  readonly words: number;
  readonly #count: number;
  readonly #ofFeature: readonly Int32Array[];

  constructor({ count, featureCount, starts, features }: Patterns) {
    this.#count = count;
    this.words = Math.ceil(count / 32);
    this.#ofFeature = Array.from({ length: featureCount }, () => new Int32Array(this.words));
    for (let p = 0; p < count; p++) {
      for (let i = starts[p]; i < starts[p + 1]; i++) this.#ofFeature[features[i]][p >> 5] |= 1 << (p & 31);
    }
  }

  /** The bits past the last pattern mean nothing. */
  of(term: Term): Int32Array {
    const cover = new Int32Array(this.words).fill(-1);
    for (const literal of term) {
      const [has, flip] = [this.#ofFeature[literal >> 1], -(literal & 1)];
      for (let word = 0; word < cover.length; word++) cover[word] &= has[word] ^ flip;
    }
    return cover;
  }

  /** The patterns that meet any of `terms`. */
  select(terms: readonly Term[]): Uint8Array {
    const union = new Int32Array(this.words);
    for (const term of terms) for (const [word, bits] of this.of(term).entries()) union[word] |= bits;
    const selection = new Uint8Array(this.#count);
    for (let p = 0; p < selection.length; p++) selection[p] = (union[p >> 5] >>> (p & 31)) & 1;
    return selection;
  }
}
