import type { Matrix } from '@theoremkit/core';
import { allocateRows, type FeatureRows } from '../classify/feature-rows.js';
import { fitLda } from '../classify/lda.js';
import { byClass, type LinearClassifier } from '../classify/linear.js';
import { fitLogistic } from '../classify/logistic.js';
import { cspFilters } from '../geometry/csp.js';
import { affordableCount, meanWhitening } from '../geometry/mean.js';
import { arithmeticMean } from '../geometry/symmetric.js';
import type { Recipe } from '../study/recipe.js';
import { inBand, windowSize } from '../study/windows.js';
import { type FeatureMap, featureMap, isSpatial } from './features.js';

/** Everything that is learnt. */
export interface Weights extends LinearClassifier {
  readonly spatial: readonly Matrix[];
}

/** Fits to the labels of the training windows. It gives `null` if they are all the same. */
export type Fit = (labels: readonly number[]) => { weights: Weights; features: FeatureMap } | null;

export interface Pace {
  shouldStop(): boolean;
  /** Told what share of a preparation is done. It may throw, to end the work. */
  advance?(share: number): void;
}

/** The score of a class that training lacked. Finite, so that differences of scores are too. */
const NEVER = -1e9;

/** Fits decoders to one set of windows after another, in the same memory. It never sees any other window. */
export class Trainer {
  readonly #recipe: Recipe;
  readonly #classCount: number;
  readonly #pace: Pace;
  readonly #room: FeatureRows | undefined;

  constructor(recipe: Recipe, classCount: number, mostWindows: number, pace: Pace) {
    this.#recipe = recipe;
    this.#classCount = classCount;
    this.#pace = pace;
    this.#room = recipe.method === 'tangent' ? allocateRows(mostWindows, windowSize(recipe), classCount) : undefined;
  }

  /** Does the work that needs no labels. The result is good until the next call. */
  prepare(windows: readonly Float32Array[]): Fit {
    const fit = this.#room ? this.#tangent(windows, this.#room) : this.#discriminant(windows);
    return (labels) => {
      const present = [...new Set(labels)].sort((a, b) => a - b);
      if (present.length < 2) return null;
      const { spatial, features, weights, intercepts } = fit(
        labels.map((label) => present.indexOf(label)),
        present.length,
      );
      const places = Array.from({ length: this.#classCount }, (_, c) => present.indexOf(c));
      return {
        features,
        weights: {
          spatial,
          weights: places.map((place) => weights[place] ?? new Float64Array(features.length)),
          intercepts: places.map((place) => intercepts[place] ?? NEVER),
        },
      };
    };
  }

  #tangent(windows: readonly Float32Array[], room: FeatureRows): FitPresent {
    const recipe = this.#recipe;
    const { shouldStop, advance } = this.#pace;
    // Each window costs an eigendecomposition in every pass, and any point near the mean serves as a reference.
    const count = Math.min(windows.length, affordableCount(recipe.channels.length));
    const sample = Array.from({ length: count }, (_, i) => windows[Math.floor((i * windows.length) / count)]);
    const spatial = isSpatial(recipe)
      ? recipe.bands.map((_, band) =>
          meanWhitening(
            sample.map((values) => inBand(values, band, recipe)),
            shouldStop,
          ),
        )
      : [];
    const features = featureMap(recipe, spatial);
    for (const [i, values] of windows.entries()) {
      if (i % 64 === 0) advance?.(i / windows.length);
      features.write(values, room.rows[i]);
    }
    return (labels, classCount) => ({ spatial, features, ...fitLogistic(room, labels, classCount, shouldStop) });
  }

  #discriminant(windows: readonly Float32Array[]): FitPresent {
    const recipe = this.#recipe;
    return (labels, classCount) => {
      const means = isSpatial(recipe)
        ? byClass(windows, labels, classCount).map((own) => Float32Array.from(arithmeticMean(own)))
        : undefined;
      const perEnd = recipe.method === 'csp' ? 3 : 2;
      const spatial = means
        ? recipe.bands.map((_, band) =>
            cspFilters(
              means.map((mean) => inBand(mean, band, recipe)),
              perEnd,
            ),
          )
        : [];
      const features = featureMap(recipe, spatial);
      return { spatial, features, ...fitLda(means ? featuresOf(windows, features) : windows, labels, classCount) };
    };
  }
}

type FitPresent = (labels: readonly number[], classCount: number) => Weights & { features: FeatureMap };

export function featuresOf(windows: readonly Float32Array[], { length, write }: FeatureMap): Float32Array[] {
  const all = new Float32Array(windows.length * length);
  return windows.map((values, i) => {
    const row = all.subarray(i * length, (i + 1) * length);
    write(values, row);
    return row;
  });
}
