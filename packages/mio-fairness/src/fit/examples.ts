import { type Column, createRandom, Table, type TableInput, TheoremkitError } from '@theoremkit/core';
import {
  asCategorical,
  asYesNo,
  columnSource,
  labelledRows,
  plural,
  quote,
  quoteList,
  readFeatures,
  requireName,
  resolveColumn,
  resolveWeights,
  takeRows,
  trainingData,
  type YesNoColumn,
} from '@theoremkit/core/internal';
import { rowWeights } from '../groups/decisions.js';
import { protectedColumns } from '../groups/protected.js';
import type { FairFitOptions } from './options.js';

/** Rows that have a target. */
export interface Examples {
  readonly target: YesNoColumn;
  readonly features: Table;
  readonly protectedColumns: readonly Column[];
  readonly weights: Float64Array;
  readonly weighted: boolean;
  readonly excludedRows: number;
}

export interface ExampleSets {
  readonly training: Examples;
  readonly heldOut: Examples | undefined;
  /** The features that the caller asked for by name. */
  readonly named: ReadonlySet<string>;
  /** By their exact names. */
  readonly categorical: readonly string[];
}

export function readExamples(data: TableInput, options: FairFitOptions): ExampleSets {
  const { holdOut, test, seed = 0 } = options;
  if (holdOut !== undefined && test !== undefined) {
    throw new TheoremkitError('INVALID_OPTION', 'Give `holdOut` or `test`, not both.');
  }
  const { target, features, named, weights, excludedRows } = trainingData(data, options);
  if (features.length === 0)
    throw new TheoremkitError('INVALID_DATA', `There is no column to learn ${quote(target.name)} from.`);
  const source = columnSource(data);
  const rows = labelledRows(asCategorical(resolveColumn(source, options.target, 'target')));
  const all: Examples = {
    target: asYesNo(target, options.positive),
    features: new Table(features),
    protectedColumns: protectedColumns(source, options.protected).map((column) => takeRows(column, rows)),
    weights: rowWeights(weights, rows.length),
    weighted: weights !== undefined,
    excludedRows,
  };
  const categorical = options.categorical?.map((name) => requireName(name, source.names, 'categorical')) ?? [];
  const [training, heldOut] =
    holdOut === undefined ? [all, test && readTest(test, all, options)] : split(all, holdOut, seed);
  for (const [flag, word] of ['no', 'yes'].entries()) {
    if (training.weights.some((weight, row) => weight > 0 && training.target.flags[row] === flag)) continue;
    throw new TheoremkitError(
      'INVALID_DATA',
      `No training row counts as a ${word}, so there is nothing to learn: ${quote(target.name)} has ${quoteList(target.categories)}.`,
    );
  }
  return { training, heldOut, named, categorical };
}

function split(all: Examples, share: number, seed: number): Examples[] {
  const rows = createRandom(seed).stream('holdOut').shuffle(Int32Array.from(all.weights.keys()));
  const count = Math.round(share * rows.length);
  const parts = [rows.slice(count).sort(), rows.slice(0, count).sort()];
  if (parts.some((part) => !part.some((row) => all.weights[row] > 0))) {
    throw new TheoremkitError(
      'INVALID_OPTION',
      `A \`holdOut\` of ${share} leaves one side empty, with ${plural(rows.length, 'row')}.`,
    );
  }
  return parts.map((part, i) => ({
    target: { ...all.target, flags: Int8Array.from(part, (row) => all.target.flags[row]) },
    features: all.features.take(part),
    protectedColumns: all.protectedColumns.map((column) => takeRows(column, part)),
    weights: Float64Array.from(part, (row) => all.weights[row]),
    weighted: all.weighted,
    excludedRows: i === 0 ? all.excludedRows : 0,
  }));
}

/** Each column is read as it was for training. */
function readTest(test: TableInput, training: Examples, options: FairFitOptions): Examples {
  if (typeof options.target !== 'string' || (options.weights !== undefined && typeof options.weights !== 'string')) {
    throw new TheoremkitError('INVALID_OPTION', 'With `test`, give `target` and `weights` as names of columns.');
  }
  try {
    const source = columnSource(test);
    const target = asCategorical(resolveColumn(source, options.target, 'target'));
    const rows = labelledRows(target);
    const like = (columns: readonly Column[]): Column[] =>
      [...readFeatures(source, columns)].map(([name, column]) => takeRows({ ...column, name }, rows));
    const weights = options.weights === undefined ? undefined : resolveWeights(source, options.weights, rows);
    return {
      target: { ...asYesNo(takeRows(target, rows), training.target.positive), classes: training.target.classes },
      features: new Table(like(training.features.columns)),
      protectedColumns: like(training.protectedColumns),
      weights: rowWeights(weights, rows.length),
      weighted: training.weighted,
      excludedRows: source.rowCount - rows.length,
    };
  } catch (error) {
    if (!(error instanceof TheoremkitError)) throw error;
    throw new TheoremkitError(error.code, `In \`test\`: ${error.message}`, { cause: error });
  }
}

/** What it costs to get each row wrong, out of 1 in all. `undefined` if classes are to be balanced and one is absent. */
export function stakesOf({ target: { flags }, weights }: Examples, balanceClasses: boolean): Float64Array | undefined {
  const totals = [0, 0];
  for (let row = 0; row < weights.length; row++) totals[flags[row]] += weights[row];
  const divisors = totals.map((own) => (balanceClasses ? 2 * own : totals[0] + totals[1]));
  return divisors.includes(0) ? undefined : weights.map((weight, row) => weight / divisors[flags[row]]);
}
