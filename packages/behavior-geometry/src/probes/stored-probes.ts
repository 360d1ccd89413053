import type { Envelope, Interval, Label } from '@theoremkit/core';
import { damaged, openStored } from '@theoremkit/core/internal/model';
import { isRecord, type OptionRule, rule } from '@theoremkit/core/internal/options';
import { indexByName, nameKey, type ResultColumns } from '../results/columns.js';
import { columnsFromJson } from '../results/new-results.js';
import { namesFromJson, numbersFromJson, outcomesFromJson, rowsFromJson } from '../results/stored-lists.js';
import type { Estimator } from './estimator.js';
import { METHOD_RULE, type ProbeMethod, RANGE_RULE } from './options.js';

export const ENVELOPE = { format: 'theoremkit/probes', version: 1 } as const;

/** `estimator`, `halfWidth` and `usual` are for scores scaled from `range` to 0 to 1. */
export interface ProbesParts {
  readonly method: ProbeMethod;
  readonly probes: readonly Label[];
  readonly items: readonly Label[];
  readonly columns: ResultColumns;
  /** With `positive`: the labels that the known models had. */
  readonly outcomes?: readonly string[];
  readonly range: Interval;
  /** Whether every known score was at an end of the range. */
  readonly binary: boolean;
  readonly confidence: number;
  readonly estimator: Estimator;
  /** Of a calibrated method, if there were enough models. */
  readonly halfWidth: number | null;
  /** The central 95% of the known models' scores. */
  readonly usual: Interval;
}

export type StoredProbes = Envelope<'theoremkit/probes'> & ProbesParts;

const KINDS = { stratified: 'shrunken', sample: 'linear', chosen: 'linear', neighbors: 'neighbors' } as const;

export function probesFromJson(stored: unknown): ProbesParts {
  const fields = openStored(stored, ENVELOPE);
  const field = <Value>(name: string, { accepts, expected }: OptionRule): Value => {
    if (accepts(fields[name])) return structuredClone(fields[name]) as Value;
    throw damaged(name, expected, fields[name]);
  };
  const method = field<ProbeMethod>('method', METHOD_RULE);
  const [probes, items] = ['probes', 'items'].map((name) => namesFromJson(fields[name], name));
  const known = indexByName(items);
  if (!probes.every((probe) => known.has(nameKey(probe)))) throw damaged('probes', 'among the items');
  const [low, high] = numbersFromJson(fields.usual, 'usual', 2);
  if (low > high) throw damaged('usual', RANGE_RULE.expected);
  const columns = columnsFromJson(fields.columns);
  // Embeddings are not checked against `range`, on which the other methods' intervals rest.
  if (columns.embedding !== undefined && method !== 'neighbors') throw damaged('columns', 'without an embedding');
  return {
    method,
    probes,
    items,
    columns,
    ...outcomesFromJson(fields.outcomes),
    range: field('range', RANGE_RULE),
    binary: field('binary', rule.boolean),
    confidence: field('confidence', rule.confidence),
    estimator: estimatorFromJson(fields.estimator, KINDS[method], probes.length),
    halfWidth: field('halfWidth', rule.either(rule.number(0), rule.oneOf(null))),
    usual: [low, high],
  };
}

function estimatorFromJson(stored: unknown, kind: Estimator['kind'], count: number): Estimator {
  if (!isRecord(stored) || stored.kind !== kind) throw damaged('estimator', `of the kind "${kind}"`);
  if (kind !== 'neighbors') {
    const { intercept, weights, scale } = stored;
    if (!Number.isFinite(intercept)) throw damaged('estimator.intercept', 'a number', intercept);
    const sum = { intercept: intercept as number, weights: numbersFromJson(weights, 'estimator.weights', count) };
    if (kind === 'linear') return { kind, ...sum };
    if (!rule.number(0).accepts(scale)) throw damaged('estimator.scale', 'a number of at least 0', scale);
    return { ...sum, kind, scale: scale as number };
  }
  const axes = rowsFromJson(stored.axes, 'estimator.axes');
  if (axes.length % count !== 0) throw damaged('estimator.axes', 'equally many lists for each probe');
  const coordinates = rowsFromJson(stored.coordinates, 'estimator.coordinates', undefined, axes[0].length);
  const centre = numbersFromJson(stored.centre, 'estimator.centre', axes.length);
  return {
    kind,
    centre,
    axes,
    coordinates,
    scores: numbersFromJson(stored.scores, 'estimator.scores', coordinates.length),
  };
}
