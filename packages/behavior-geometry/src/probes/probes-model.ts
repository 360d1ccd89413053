import type { Interval, Label, TableInput } from '@theoremkit/core';
import { freeze, labelToText } from '@theoremkit/core/internal/model';
import { plural } from '@theoremkit/core/internal/text';
import type { ResultColumns } from '../results/columns.js';
import { columnOf, indices, takeModels } from '../results/matrices.js';
import {
  type Incomplete,
  incompleteError,
  missingItems,
  type NewResultOptions,
  type NewResults,
  readNew,
} from '../results/new-results.js';
import { clamp } from '../statistics/mean.js';
import { samplingBounds } from './bounds.js';
import { applyEstimator } from './estimator.js';
import { isRandomSample, type ProbeMethod } from './options.js';
import { toUnitScale } from './scale.js';
import { ENVELOPE, type ProbesParts, probesFromJson, type StoredProbes } from './stored-probes.js';

export interface Estimate {
  readonly model: Label;
  /** Of its mean score over all items. It lies in the interval. */
  readonly estimate: number;
  /** `null` if a calibrated method had too few models. */
  readonly interval: Interval | null;
  readonly warnings: readonly string[];
}

/** A few items, and the way from a model's scores on them to its score on all. From `fitProbes`. */
export class ProbesModel {
  /** The items to run a new model on. */
  readonly probes: readonly Label[];
  readonly items: readonly Label[];
  readonly method: ProbeMethod;
  readonly confidence: number;
  readonly range: Interval;
  /** The columns that the fit was given. New tables are read by them too. */
  readonly columns: ResultColumns;
  readonly #parts: ProbesParts;
  readonly #bounds: ((scores: Float64Array) => Interval) | undefined;

  /** @internal */
  constructor(parts: ProbesParts) {
    const { probes, items, method, confidence, binary } = parts;
    this.#parts = parts;
    this.#bounds = isRandomSample(method)
      ? samplingBounds({ method, count: probes.length, items: items.length, binary, confidence })
      : undefined;
    this.probes = probes;
    this.items = items;
    this.method = method;
    this.confidence = confidence;
    this.range = parts.range;
    this.columns = parts.columns;
    freeze(this);
  }

  static fromJSON(stored: unknown): ProbesModel {
    return new ProbesModel(probesFromJson(stored));
  }

  /**
   * Each model's score on all items, from its results on the probes, in a long or a wide table. Other known items are
   * passed over.
   * @throws TheoremkitError if a probe is missing, an item is unknown, or the scores seem to be on another scale.
   */
  predict(results: TableInput, options: NewResultOptions = {}): Estimate[] {
    const { estimates, incomplete } = this.predictComplete(results, options);
    if (incomplete.length === 0) return estimates;
    throw incompleteError(incomplete[0], plural(this.probes.length, 'probe'), 'Run it on those too.');
  }

  /** As `predict`, but models that lack some probes are listed apart. */
  predictComplete(
    results: TableInput,
    options: NewResultOptions = {},
  ): { estimates: Estimate[]; incomplete: Incomplete[] } {
    const { estimator, probes } = this.#parts;
    const width = estimator.kind === 'neighbors' ? estimator.centre.length / probes.length : 1;
    const read = readNew(results, options, { ...this.#parts, width }, probes);
    const gaps = read.models.map((model, k) => ({ model, missing: missingItems(columnOf(read.features, k), probes) }));
    const whole = indices(gaps.length).filter((k) => gaps[k].missing.length === 0);
    const models = whole.map((k) => read.models[k]);
    return {
      estimates:
        whole.length > 0 ? this.#estimate({ ...read, models, features: takeModels(read.features, whole) }) : [],
      incomplete: gaps.filter(({ missing }) => missing.length > 0),
    };
  }

  #estimate({ models, features, itemCount, warnings }: NewResults): Estimate[] {
    const { estimator, halfWidth, usual, range, probes, columns } = this.#parts;
    if (columns.embedding === undefined) toUnitScale(features, range, { models, items: probes });
    const unused = `Only the probes were used, and not the ${plural(itemCount - probes.length, 'other item')}.`;
    const shared = itemCount > probes.length ? [...warnings, unused] : warnings;
    const unscaled = (score: number): number => range[0] + (range[1] - range[0]) * clamp(score, [0, 1]);
    return Array.from(applyEstimator(estimator, features), (raw, k) => {
      const sampled = this.#bounds?.(columnOf(features, k));
      const estimate = clamp(raw, sampled ?? [0, 1]);
      const ends = sampled ?? (halfWidth === null ? null : [estimate - halfWidth, estimate + halfWidth]);
      const isUnusual = !sampled && (estimate < usual[0] || estimate > usual[1]);
      return {
        model: models[k],
        estimate: unscaled(estimate),
        interval: ends && [unscaled(ends[0]), unscaled(ends[1])],
        warnings: [...shared, ...(isUnusual ? [UNUSUAL] : [])],
      };
    });
  }

  /** A line for each probe. */
  toString(): string {
    return this.probes.map(labelToText).join('\n');
  }

  toJSON(): StoredProbes {
    return { ...ENVELOPE, ...structuredClone(this.#parts) };
  }
}

const UNUSUAL =
  "The estimate is outside the central 95% of the known scores, where this method's estimates and intervals fail. The default method holds for any model that is scored the same way.";
