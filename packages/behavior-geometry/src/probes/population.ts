import { gram, type Matrix } from '@theoremkit/core';
import { principalAxes } from '../map/principal-axes.js';
import { columnMeans, fillGaps, rowMeans, takeItems, takeModels } from '../results/matrices.js';

const MOST_FACTORS = 20;

/** Results with a column for each model. Scores are scaled to run from 0 to 1. */
export interface Panel {
  readonly scores: Matrix;
  readonly embeddings?: Matrix;
  /** Each model's true score: its mean over all items. */
  readonly truth: Float64Array;
}

/** The models to learn from. */
export interface Population extends Panel {
  /** Of each item. */
  readonly means: Float64Array;
  /** The leading principal factors of the items' covariance, a row for each item. */
  readonly factors: Matrix;
}

/** The known models, from which any can be held out. */
export class KnownModels {
  /** The share of the items that each has a score for. */
  readonly answered: Float64Array;
  readonly #scores: Matrix;
  readonly #embeddings: Matrix | undefined;
  readonly #hasGaps: boolean;
  /** A product of two models involves no third, so all folds share them. Gaps, which each fold fills anew, prevent that. */
  readonly #products: Matrix | undefined;

  constructor(scores: Matrix, embeddings?: Matrix) {
    this.#scores = scores;
    this.#embeddings = embeddings;
    this.#hasGaps = scores.values.includes(NaN);
    this.answered = this.#hasGaps
      ? columnMeans({ ...scores, values: scores.values.map((score) => Number(!Number.isNaN(score))) })
      : new Float64Array(scores.columns).fill(1);
    this.#products = this.#hasGaps || scores.columns > scores.rows ? undefined : gram(scores);
  }

  /** Nothing in `known` depends on the models outside `training`. If that has all, it must be in order. */
  split(training: readonly number[], testing: readonly number[]): { known: Population; heldOut: Panel } {
    const divide = (all: Matrix, hasGaps: boolean): Matrix[] => {
      const parts = [training, testing].map((models) =>
        models.length === all.columns && !hasGaps ? all : takeModels(all, models),
      );
      const means = hasGaps && rowMeans(parts[0]);
      return means ? parts.map((part) => fillGaps(part, means)) : parts;
    };
    const scores = divide(this.#scores, this.#hasGaps);
    const embeddings = this.#embeddings && divide(this.#embeddings, true);
    const [own, heldOut] = scores.map((part, k) => ({
      scores: part,
      embeddings: embeddings?.[k],
      truth: columnMeans(part),
    }));
    const products = this.#products && takeModels(takeItems(this.#products, training), training);
    const { centre, eigenvalues, axes } = principalAxes(own.scores, MOST_FACTORS, products);
    const deviations = eigenvalues.map((value) => Math.sqrt(value / training.length));
    const factors = { ...axes, values: axes.values.map((entry, at) => entry * deviations[at % axes.columns]) };
    return { known: { ...own, means: centre, factors }, heldOut };
  }
}

/** The models' results on these items: embeddings if there are any, and otherwise scores. */
export function featuresOn({ scores, embeddings }: Panel, items: ArrayLike<number>): Matrix {
  return embeddings ? takeItems(embeddings, items, embeddings.rows / scores.rows) : takeItems(scores, items);
}
