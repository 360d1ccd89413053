import type { RewardedText } from './fit.js';
import { type NgramFeatures, NgramReader } from './ngrams.js';
import type { Objective } from './stored-head.js';
import { wordsOf } from './words.js';

/**
 * The regression's matrix X, stored as the features that each word switches on. A prefix's row is the row before it
 * plus those, so a product with X is a running sum, and costs the length of the texts rather than its square.
 */
export class NgramDesign {
  /** The bucket of each column. Only those that occur get one. */
  readonly buckets: number[] = [];
  /** The reward of each row. */
  readonly targets: Float64Array;
  readonly #isPooled: boolean;
  /** Sample s has the prefixes from `#firstPrefix[s]`, and prefix p the columns from `#firstColumn[p]`. */
  readonly #firstPrefix = [0];
  readonly #firstColumn = [0];
  readonly #columns: number[] = [];

  constructor(samples: readonly RewardedText[], features: Required<NgramFeatures>, objective: Objective) {
    this.#isPooled = objective === 'pooled';
    const columnOf = new Map<number, number>();
    const switchOn = (buckets: readonly number[]): void => {
      for (const bucket of buckets) {
        if (!columnOf.has(bucket)) columnOf.set(bucket, this.buckets.push(bucket) - 1);
        this.#columns.push(columnOf.get(bucket) as number);
      }
    };
    const targets: number[] = [];
    for (const { prompt, text, reward } of samples) {
      const reader = new NgramReader(prompt, features);
      const words = wordsOf(text);
      switchOn(reader.ofPrompt);
      // A text without words still has one prefix.
      for (let at = 0; at < Math.max(words.length, 1); at++) {
        switchOn(reader.read(words.slice(at, at + 1)));
        this.#firstColumn.push(this.#columns.length);
        if (!this.#isPooled || at === 0) targets.push(reward);
      }
      this.#firstPrefix.push(this.#firstColumn.length - 1);
    }
    this.targets = Float64Array.from(targets);
  }

  /** X · `weights`. */
  times(weights: Float64Array): Float64Array {
    const [firstPrefix, firstColumn, columns] = [this.#firstPrefix, this.#firstColumn, this.#columns];
    const rows = new Float64Array(this.targets.length);
    for (let sample = 0; sample + 1 < firstPrefix.length; sample++) {
      const [from, below] = [firstPrefix[sample], firstPrefix[sample + 1]];
      let running = 0;
      for (let prefix = from; prefix < below; prefix++) {
        for (let at = firstColumn[prefix]; at < firstColumn[prefix + 1]; at++) running += weights[columns[at]];
        if (this.#isPooled) rows[sample] += running / (below - from);
        else rows[prefix] = running;
      }
    }
    return rows;
  }

  /** Xᵀ · `rows`. */
  transposeTimes(rows: Float64Array): Float64Array {
    const [firstPrefix, firstColumn, columns] = [this.#firstPrefix, this.#firstColumn, this.#columns];
    const sums = new Float64Array(this.buckets.length);
    for (let sample = 0; sample + 1 < firstPrefix.length; sample++) {
      const [from, below] = [firstPrefix[sample], firstPrefix[sample + 1]];
      let running = 0;
      for (let prefix = below - 1; prefix >= from; prefix--) {
        running += this.#isPooled ? rows[sample] / (below - from) : rows[prefix];
        for (let at = firstColumn[prefix]; at < firstColumn[prefix + 1]; at++) sums[columns[at]] += running;
      }
    }
    return sums;
  }
}
