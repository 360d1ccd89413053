import type { Interval, Label, TableInput } from '@theoremkit/core';
import { freeze, labelToText } from '@theoremkit/core/internal/model';
import { plural } from '@theoremkit/core/internal/text';
import type { ResultColumns } from '../results/columns.js';
import { columnOf } from '../results/matrices.js';
import { readNew, requireAll } from '../results/new-results.js';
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
   * @throws TheoremkitError if a probe is missing or an item is unknown.
   */
  predict(results: TableInput, given: ResultColumns = {}): Estimate[] {
    const { estimator, halfWidth, usual, range, probes, items, columns } = this.#parts;
    const width = estimator.kind === 'neighbors' ? estimator.centre.length / probes.length : 1;
    const { models, features, itemCount, warnings } = readNew(results, given, { columns, items, width }, probes);
    if (columns.embedding === undefined) toUnitScale(features, range, { models, items: probes });
    const answers = models.map((_, k) => columnOf(features, k));
    for (const [k, model] of models.entries()) requireAll(model, answers[k], probes, 'probe', 'Run it on those too.');

    const unused = `Only the probes were used, and not the ${plural(itemCount - probes.length, 'other item')}.`;
    const shared = itemCount > probes.length ? [...warnings, unused] : warnings;
    const unscaled = (score: number): number => range[0] + (range[1] - range[0]) * clamp(score, [0, 1]);
    return Array.from(applyEstimator(estimator, features), (raw, k) => {
      const sampled = this.#bounds?.(answers[k]);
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
  "The estimate is outside the central 95% of the known scores, where this method's estimates and intervals fail. The default method holds for any model.";
