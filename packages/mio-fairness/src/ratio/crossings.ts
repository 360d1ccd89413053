import { type Cells, cellLevels, cellTotals, mergeRows } from '../groups/cells.js';
import type { Levels } from '../groups/levels.js';

/** The groups of one protected column, or of an intersection of several. */
export interface Crossing {
  readonly columns: readonly Levels[];
  /** Any one row of each group. */
  readonly rows: Int32Array;
  /** For each cell its group, or the number of groups if it is in none. */
  readonly groupOfCell: Uint8Array | Int32Array;
}

export interface Crossings {
  readonly cells: Cells;
  /** Those with two groups or more, fewest columns first. */
  readonly tables: readonly Crossing[];
  /** Every intersection of up to this many columns is there. */
  readonly length: number;
  /** Whether those are all that were asked for. */
  readonly complete: boolean;
}

export interface CrossingPlan {
  /** Whether a group with these rows and this weight counts. No part of one that does not may count. */
  readonly counts: (rows: number, size: number) => boolean;
  readonly withUnknown: boolean;
  readonly maxLength: number;
  /** The most tables times cells, which bounds both the time and the memory. */
  readonly mostEntries: number;
  readonly shouldStop?: () => boolean;
}

/** Every table of groups that count, level by level as in Apriori. Single columns are never left out. */
export function crossColumns(
  attributes: readonly Levels[],
  cells: Cells,
  weights: Float64Array,
  { counts, withUnknown, maxLength, mostEntries, shouldStop }: CrossingPlan,
): Crossings {
  const cellRows = cellTotals(cells, weights.map(Math.sign));
  const cellSizes = cellTotals(cells, weights);
  const levels = attributes.map((attribute) => cellLevels(cells, attribute));
  const extend = (parent: Crossing, a: number): Crossing => {
    const outside = parent.rows.length;
    const merged = mergeRows([{ codes: parent.groupOfCell, levelCount: outside + 1 }, levels[a]], cells.count);
    const [rows, sizes] = [cellTotals(merged, cellRows), cellTotals(merged, cellSizes)];
    const kept = merged.rowOfCell.filter(
      (cell, group) =>
        parent.groupOfCell[cell] < outside &&
        (withUnknown || levels[a].codes[cell] < attributes[a].valueCount) &&
        sizes[group] > 0 &&
        counts(rows[group], sizes[group]),
    );
    const renumbered = new Int32Array(merged.count).fill(kept.length);
    for (const [group, cell] of kept.entries()) renumbered[merged.cellOfRow[cell]] = group;
    const groupOfCell = new (kept.length < 256 ? Uint8Array : Int32Array)(cells.count);
    for (let cell = 0; cell < cells.count; cell++) groupOfCell[cell] = renumbered[merged.cellOfRow[cell]];
    return {
      columns: [...parent.columns, attributes[a]],
      rows: kept.map((cell) => cells.rowOfCell[cell]),
      groupOfCell,
    };
  };

  let tables: Crossing[] = [];
  let parents: Crossing[] = [{ columns: [], rows: Int32Array.of(0), groupOfCell: new Uint8Array(cells.count) }];
  let entries = 0;
  for (let length = 0; length < maxLength && parents.length > 0; length++) {
    const children: Crossing[] = [];
    for (const parent of parents) {
      for (let a = attributes.indexOf(parent.columns[length - 1]) + 1; a < attributes.length; a++) {
        if (length > 0 && (entries > mostEntries || shouldStop?.())) return { cells, tables, length, complete: false };
        const child = extend(parent, a);
        entries += cells.count + ENTRIES_PER_TABLE;
        if (child.rows.length > 0) children.push(child);
      }
    }
    tables = tables.concat(children.filter(({ rows }) => rows.length > 1));
    parents = children;
  }
  return { cells, tables, length: maxLength, complete: true };
}

/** What a table costs however few its cells. */
const ENTRIES_PER_TABLE = 1000;

/** The total of a value over each group's cells. */
export function groupTotals({ rows, groupOfCell }: Crossing, ofCell: Float64Array): Float64Array {
  return cellTotals({ count: rows.length + 1, cellOfRow: groupOfCell }, ofCell).subarray(0, rows.length);
}
