import { type ColumnOption, type Label, type Matrix, type TableInput, TheoremkitError } from '@theoremkit/core';
import { sum } from '@theoremkit/core/internal/numeric';
import { checkOptions, type OptionRules, rule } from '@theoremkit/core/internal/options';
import { isLabel } from '@theoremkit/core/internal/table';
import { quote } from '@theoremkit/core/internal/text';
import { indexByName, nameKey, RESULT_RULES, type ResultColumns } from '../results/columns.js';
import { type ResultCounts, readKnown } from '../results/known-results.js';
import { fillGaps, rowMeans, takeItems } from '../results/matrices.js';
import { columnsToKeep } from '../results/new-results.js';
import { MapModel, type Placement } from './map-model.js';
import { principalAxes } from './principal-axes.js';

export interface FitMapOptions extends ResultColumns {
  /** Only passed on to `positions`. Default: the column `family`, if there is one. */
  family?: ColumnOption;
  /** The most to keep. Default: 8. */
  dimensions?: number;
  /** Use just these, such as the probes that new models will have. Default: all. */
  items?: readonly Label[];
}

export interface MapFit extends ResultCounts {
  readonly model: MapModel;
  readonly positions: readonly (Placement & {
    readonly family: Label | null;
    /** How many of the data's items it has. */
    readonly items: number;
    /** Its mean on those. `null` if they are under half, and on a map of embeddings. */
    readonly score: number | null;
  })[];
  /** One for each dimension: the sum of the squared coordinates. */
  readonly eigenvalues: readonly number[];
  /** The sum of all eigenvalues, kept or not. */
  readonly total: number;
  /** The kept ones' share of that. */
  readonly explained: number;
}

/** Filled with means, a model lies near the centre, and so would pass for the nearest to many others. */
const LEAST_SHARE = 0.5;

const RULES: OptionRules<FitMapOptions> = {
  ...RESULT_RULES,
  family: rule.column,
  dimensions: rule.integer(1),
  items: {
    expected: 'an array of names',
    accepts: (value) => Array.isArray(value) && value.length > 0 && value.every(isLabel),
  },
};

/**
 * Places models so that those with like results lie close, by classical multidimensional scaling of the
 * root-mean-square difference of their scores or embeddings.
 * @example fitMap(results, { dimensions: 2 }).model.cover({ count: 3 });
 */
export function fitMap(results: TableInput, options: FitMapOptions = {}): MapFit {
  checkOptions(options, RULES);
  const { dimensions = 8 } = options;
  const known = readKnown(results, { ...options, needsNoScores: true }, 2, options.items ? 0 : LEAST_SHARE);
  const all = (known.embeddings ?? known.scores) as Matrix;
  const seen = totalsByModel(all).map(({ count, total }) => ({
    items: (count * known.items.length) / all.rows,
    score: known.scores && count >= LEAST_SHARE * all.rows ? total / count : null,
  }));
  fillGaps(all, rowMeans(all));
  const chosen = options.items && findItems(options.items, known.items);
  const features = chosen ? takeItems(all, chosen, all.rows / known.items.length) : all;
  const items = chosen?.map((k) => known.items[k]) ?? known.items;

  const { axes, eigenvalues, total } = principalAxes(features, dimensions);
  const model = new MapModel({
    columns: columnsToKeep(options),
    ...(known.outcomes && { outcomes: known.outcomes }),
    models: known.models,
    items,
    results: features,
    axes,
  });
  return {
    model,
    positions: model.positions().map((place, k) => ({ ...place, family: known.families?.[k] ?? null, ...seen[k] })),
    eigenvalues: Array.from(eigenvalues, (value) => value / items.length),
    total: total / items.length,
    explained: eigenvalues.length > 0 ? Math.min(1, sum(eigenvalues) / total) : 1,
    ...known.counts,
    items: items.length,
  };
}

/** Without the gaps. */
function totalsByModel({ rows, columns, values }: Matrix): { count: number; total: number }[] {
  const [counts, totals] = [new Int32Array(columns), new Float64Array(columns)];
  for (let i = 0, at = 0; i < rows; i++) {
    for (let model = 0; model < columns; model++, at++) {
      if (Number.isNaN(values[at])) continue;
      counts[model]++;
      totals[model] += values[at];
    }
  }
  return Array.from(counts, (count, model) => ({ count, total: totals[model] }));
}

function findItems(names: readonly Label[], items: readonly Label[]): number[] {
  const indexOf = indexByName(items);
  const unknown = names.find((name) => !indexOf.has(nameKey(name)));
  if (unknown === undefined) return [...new Set(names.map((name) => indexOf.get(nameKey(name)) as number))];
  throw new TheoremkitError('INVALID_OPTION', `\`items\` has ${quote(unknown)}, which is not an item of the data.`);
}
