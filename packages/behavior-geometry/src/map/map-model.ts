import { gram, type Label, type Matrix, type TableInput, TheoremkitError, toArrays } from '@theoremkit/core';
import { freeze, labelToText } from '@theoremkit/core/internal/model';
import { checkOptions, type OptionRules, rule } from '@theoremkit/core/internal/options';
import { isLabel } from '@theoremkit/core/internal/table';
import { plural, quote, quoteList } from '@theoremkit/core/internal/text';
import { indexByName, nameKey, type ResultColumns } from '../results/columns.js';
import { columnOf, indices, lessOffsets, rowMeans } from '../results/matrices.js';
import {
  incompleteError,
  missingItems,
  NEW_RESULT_RULES,
  type NewResultOptions,
  type NewResults,
  readNew,
} from '../results/new-results.js';
import { guessRange } from '../results/same-scale.js';
import { type Cover, type CoverOptions, findCover } from './cover.js';
import { project } from './principal-axes.js';
import { type MapParts, mapFromJson, mapToJson, type StoredMap } from './stored-map.js';

export interface Placement {
  readonly model: Label;
  readonly coordinates: readonly number[];
}

export interface NearestOptions extends NewResultOptions {
  /** The known models to choose among. Default: all. */
  donors?: readonly Label[];
  /** How many to list. Default: all. */
  count?: number;
}

export interface Nearest {
  readonly model: Label;
  /** How many items the distances rest on: those that the model has. */
  readonly items: number;
  /** Nearest first. For scores of 0 or 1, a distance squared is the share of items on which the two disagree. */
  readonly neighbors: readonly { readonly model: Label; readonly distance: number }[];
}

export interface NewPlacement extends Nearest {
  /** `null` if the model lacks some items. */
  readonly coordinates: readonly number[] | null;
}

const NEAREST_RULES: OptionRules<NearestOptions> = {
  ...NEW_RESULT_RULES,
  donors: {
    expected: 'an array of names',
    accepts: (value) => Array.isArray(value) && value.length > 0 && value.every(isLabel),
  },
  count: rule.integer(1),
};

/** Models placed by their results, from `fitMap`. */
export class MapModel {
  readonly models: readonly Label[];
  readonly items: readonly Label[];
  /** The columns that the fit was given. New tables are read by them too. */
  readonly columns: ResultColumns;
  readonly #parts: MapParts;
  #distances: Matrix | undefined;

  /** @internal */
  constructor(parts: MapParts) {
    this.#parts = parts;
    this.models = parts.models;
    this.items = parts.items;
    this.columns = parts.columns;
    freeze(this);
  }

  static fromJSON(stored: unknown): MapModel {
    return new MapModel(mapFromJson(stored));
  }

  /** Where the known models lie. */
  positions(): Placement[] {
    return this.#place(this.models, this.#parts.results);
  }

  /** Where new models lie, without moving the map. Each needs a result for every item. */
  predict(results: TableInput, options: NewResultOptions = {}): Placement[] {
    const { models, features } = this.#read(results, options);
    const advice = 'Score those too, or fit the map to the `items` that it has.';
    for (const [k, model] of models.entries()) {
      const missing = missingItems(columnOf(features, k), this.items);
      if (missing.length > 0) throw incompleteError({ model, missing }, plural(this.items.length, 'item'), advice);
    }
    return this.#place(models, features);
  }

  /**
   * The known models by their distance from each model in `results`, on the items that it has and in all dimensions.
   * Given a known model's name instead, it lists the others.
   */
  nearest(results: TableInput | Label, options: NearestOptions = {}): Nearest[] {
    checkOptions(options, NEAREST_RULES);
    const { donors, count, ...columns } = options;
    const known = this.#parts.results;
    const candidates = donors ? [...new Set(this.#indicesOf(donors, 'donors'))] : indices(this.models.length);
    const list = (model: Label, own: Float64Array, among: readonly number[]): Nearest => {
      const { items, distances } = distancesTo(known, own, this.items.length);
      if (items === 0) throw new TheoremkitError('INVALID_DATA', `${quote(model)} has no results.`);
      const neighbors = among.map((k) => ({ model: this.models[k], distance: distances[k] }));
      return { model, items, neighbors: neighbors.sort((a, b) => a.distance - b.distance).slice(0, count) };
    };
    if (isLabel(results)) {
      const [self] = this.#indicesOf([results as Label], 'nearest');
      return [
        list(
          this.models[self],
          columnOf(known, self),
          candidates.filter((k) => k !== self),
        ),
      ];
    }
    const { models, features } = this.#read(results as TableInput, columns);
    return models.map((model, k) => list(model, columnOf(features, k), candidates));
  }

  /** `nearest`, with coordinates for each model that has every item. */
  place(results: TableInput, options: NearestOptions = {}): NewPlacement[] {
    const nearest = this.nearest(results, options);
    const { donors, count, ...reading } = options;
    const { models, features } = this.#read(results, reading);
    return this.#place(models, features).map(({ coordinates }, k) => ({
      ...nearest[k],
      coordinates: nearest[k].items === this.items.length ? coordinates : null,
    }));
  }

  /** A few models such that every other is near one of them, in all dimensions. */
  cover(options: CoverOptions): Cover {
    return findCover(
      this.models,
      () => (this.#distances ??= allDistances(this.#parts.results, this.items.length)),
      options,
    );
  }

  /** A line for each model with its coordinates. */
  toString(): string {
    return this.positions()
      .map(({ model, coordinates }) => `${labelToText(model)}: ${coordinates.map((x) => x.toFixed(3)).join(', ')}`)
      .join('\n');
  }

  toJSON(): StoredMap {
    return mapToJson(this.#parts);
  }

  #read(data: TableInput, options: NewResultOptions): NewResults {
    const { results, items } = this.#parts;
    const fitted = { ...this.#parts, range: guessRange(results.values), width: results.rows / items.length };
    return readNew(data, options, fitted, items);
  }

  #place(models: readonly Label[], features: Matrix): Placement[] {
    const { results, axes } = this.#parts;
    const scale = Math.sqrt(this.items.length);
    const places = toArrays(project({ centre: rowMeans(results), axes }, features));
    return models.map((model, k) => ({ model, coordinates: places[k].map((x) => x / scale) }));
  }

  #indicesOf(names: readonly Label[], option: string): number[] {
    const indexOf = indexByName(this.models);
    return names.map((name) => {
      const index = indexOf.get(nameKey(name));
      if (index !== undefined) return index;
      const alike = this.models.filter((model) => nameKey(model).toLowerCase().includes(nameKey(name).toLowerCase()));
      throw new TheoremkitError(
        'INVALID_OPTION',
        `There is no model ${quote(name)} for \`${option}\`. The map has ${quoteList(alike.length > 0 ? alike : this.models, 5)}.`,
      );
    });
  }
}

function distancesTo(known: Matrix, own: Float64Array, allItems: number): { items: number; distances: Float64Array } {
  const { rows, columns, values } = known;
  const squares = new Float64Array(columns);
  let used = 0;
  for (let i = 0; i < rows; i++) {
    if (Number.isNaN(own[i])) continue;
    used++;
    for (let j = 0; j < columns; j++) squares[j] += (values[i * columns + j] - own[i]) ** 2;
  }
  const items = (used * allItems) / rows;
  return { items, distances: squares.map((square) => Math.sqrt(square / items)) };
}

function allDistances(results: Matrix, items: number): Matrix {
  // Measured from one of the models and not from their mean, whole scores stay exact, and so do ties.
  const { rows, values } = gram(lessOffsets(results, columnOf(results, 0)));
  const distances = values.map((product, at) => {
    const square = values[Math.floor(at / rows) * (rows + 1)] + values[(at % rows) * (rows + 1)] - 2 * product;
    return Math.sqrt(Math.max(0, square) / items);
  });
  return { rows, columns: rows, values: distances };
}
