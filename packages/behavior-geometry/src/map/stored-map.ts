import { type Envelope, type Label, type Matrix, toArrays, toMatrix } from '@theoremkit/core';
import { damaged, openStored } from '@theoremkit/core/internal/model';
import type { ResultColumns } from '../results/columns.js';
import { columnsFromJson } from '../results/new-results.js';
import { namesFromJson, outcomesFromJson, rowsFromJson } from '../results/stored-lists.js';

const ENVELOPE = { format: 'theoremkit/map', version: 1 } as const;

export interface MapParts<Values = Matrix> {
  readonly columns: ResultColumns;
  /** With `positive`: the labels that the known models had. */
  readonly outcomes?: readonly string[];
  readonly models: readonly Label[];
  readonly items: readonly Label[];
  /** A column for each model, and a row for each item or for each coordinate of its embedding. */
  readonly results: Values;
  /** A column for each dimension, with the same rows. */
  readonly axes: Values;
}

export type StoredMap = Envelope<'theoremkit/map'> & MapParts<number[][]>;

export function mapToJson({ results, axes, ...names }: MapParts): StoredMap {
  return { ...ENVELOPE, ...structuredClone(names), results: toArrays(results), axes: toArrays(axes) };
}

export function mapFromJson(stored: unknown): MapParts {
  const fields = openStored(stored, ENVELOPE);
  const models = namesFromJson(fields.models, 'models');
  const items = namesFromJson(fields.items, 'items');
  const results = toMatrix(rowsFromJson(fields.results, 'results', undefined, models.length));
  if (results.rows % items.length !== 0) throw damaged('results', 'equally many lists for each item');
  const axes = toMatrix(rowsFromJson(fields.axes, 'axes', results.rows));
  return {
    columns: columnsFromJson(fields.columns),
    ...outcomesFromJson(fields.outcomes),
    models,
    items,
    results,
    axes,
  };
}
