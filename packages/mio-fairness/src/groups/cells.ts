import { distinctValues } from '@theoremkit/core/internal';
import type { Coded } from './levels.js';

/** Rows merged by their levels. The cells are in lexicographic order, whatever the order of the rows. */
export interface Cells {
  readonly count: number;
  readonly cellOfRow: Int32Array;
  /** Any one row of each cell, from which to read its levels. */
  readonly rowOfCell: Int32Array;
}

export function mergeRows(columns: readonly Coded[], rowCount: number): Cells {
  // A row's levels are the digits of one number. Before that outgrows a double, its rank takes its place.
  const keys = new Float64Array(rowCount);
  let keyCount = 1;
  for (const { codes, levelCount } of columns) {
    if (keyCount * levelCount > Number.MAX_SAFE_INTEGER) {
      const { values, indexOfRow } = distinctValues(keys);
      keys.set(indexOfRow);
      keyCount = values.length;
    }
    appendDigit(keys, codes, levelCount);
    keyCount *= levelCount;
  }
  const { values, indexOfRow: cellOfRow } = distinctValues(keys);
  const rowOfCell = new Int32Array(values.length);
  for (let row = 0; row < rowCount; row++) rowOfCell[cellOfRow[row]] = row;
  return { count: values.length, cellOfRow, rowOfCell };
}

function appendDigit(keys: Float64Array, digits: ArrayLike<number>, base: number): void {
  for (let row = 0; row < keys.length; row++) keys[row] = keys[row] * base + digits[row];
}

/** The total of `weights` in each cell, over the rows whose flag is 1 if there are `flags`. */
export function cellTotals(
  { count, cellOfRow }: Cells,
  weights: Float64Array,
  flags?: ArrayLike<number>,
): Float64Array {
  const totals = new Float64Array(count);
  for (let row = 0; row < weights.length; row++) totals[cellOfRow[row]] += weights[row] * (flags ? flags[row] : 1);
  return totals;
}
