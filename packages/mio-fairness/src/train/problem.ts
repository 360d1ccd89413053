import { sum } from '@theoremkit/core/internal';
import { type Measure, measuredWeights } from '../audit/measure.js';
import { type Cells, cellTotals, mergeRows } from '../groups/cells.js';
import type { Levels } from '../groups/levels.js';
import { buildCellTree } from '../search/cell-tree.js';
import type { SubgroupClass } from '../search/condition.js';
import { SubgroupSearch } from '../search/subgroup-search.js';
import type { Patterns, Task } from './task.js';

/** How the weight that the measure looks at is spread: pattern `p` has the entries from `starts[p]` up to `starts[p + 1]`. */
export interface Spread {
  readonly starts: Int32Array;
  readonly cells: Int32Array;
  readonly weights: Float64Array;
}

/** Training data with equal rows merged. */
export interface Problem extends Task {
  readonly measure: Measure;
  readonly spread: Spread;
  readonly cellSizes: Float64Array;
  /** Of all rows, also those that the measure does not look at. */
  readonly totalWeight: number;
  readonly search: SubgroupSearch;
}

export interface ProblemRows {
  /** For each feature, 0 or 1 for each row. */
  readonly features: readonly Uint8Array[];
  readonly attributes: readonly Levels[];
  readonly truth: Int8Array;
  readonly weights: Float64Array;
  /** What it costs to get each row wrong. They add up to 1. */
  readonly stakes: Float64Array;
}

export function buildProblem(rows: ProblemRows, measure: Measure, subgroups: SubgroupClass): Problem {
  const { features, truth, weights, stakes } = rows;
  const merged = mergeRows(
    features.map((codes) => ({ codes, levelCount: 2 })),
    truth.length,
  );
  const atStakeIfNo = cellTotals(merged, stakes, truth);
  const tree = buildCellTree(rows.attributes);
  const measured = measuredWeights(measure, weights, truth);
  const cellSizes = cellTotals(tree.cells, measured);
  return {
    patterns: listFeatures(features, merged),
    costs: cellTotals(merged, stakes).map((total, p) => total - 2 * atStakeIfNo[p]),
    baseError: sum(atStakeIfNo),
    measure,
    spread: spreadOver(merged, tree.cells, measured),
    cellSizes,
    totalWeight: sum(weights),
    search: new SubgroupSearch(tree, cellSizes, subgroups),
  };
}

function listFeatures(columns: readonly Uint8Array[], { count, rowOfCell }: Cells): Patterns {
  const starts = new Int32Array(count + 1);
  const features: number[] = [];
  for (const [p, row] of rowOfCell.entries()) {
    for (let f = 0; f < columns.length; f++) if (columns[f][row]) features.push(f);
    starts[p + 1] = features.length;
  }
  return { count, featureCount: columns.length, starts, features: Int32Array.from(features) };
}

function spreadOver(patterns: Cells, cells: Cells, measured: Float64Array): Spread {
  const pairs = mergeRows(
    [patterns, cells].map(({ count, cellOfRow }) => ({ codes: cellOfRow, levelCount: count })),
    measured.length,
  );
  const totals = cellTotals(pairs, measured);
  const rows = pairs.rowOfCell.filter((_, pair) => totals[pair] > 0);
  const starts = new Int32Array(patterns.count + 1);
  for (const row of rows) starts[patterns.cellOfRow[row] + 1]++;
  for (let p = 0; p < patterns.count; p++) starts[p + 1] += starts[p];
  return { starts, cells: rows.map((row) => cells.cellOfRow[row]), weights: totals.filter(Boolean) };
}
