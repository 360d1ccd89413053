import { createRandom } from '@theoremkit/core';
import { type Sample, take } from '../sample.js';
import { cellsOf, hasNearCopies } from './neighbours.js';
import type { FitRotationsOptions } from './options.js';
import { type TimeOrder, tailStart } from './time-order.js';

export interface Split {
  readonly sample: Sample;
  /** Where each of its rows came from. */
  readonly rows: Int32Array;
  /** The rows from here on are held out. */
  readonly cut: number;
  /** Unless it is `random`, successive rows depend on each other. */
  readonly kind: 'random' | 'grouped' | 'tail';
}

export function splitOf(
  rows: Sample,
  { order, isSeries, isGrid }: TimeOrder,
  { split = 'auto', seed = 0 }: Pick<FitRotationsOptions, 'split' | 'seed'>,
): Split {
  if (split === 'auto' ? isSeries : split === 'tail') {
    const sample = take(rows, order);
    return { sample, rows: order, cut: tailStart(sample), kind: 'tail' };
  }
  const shuffled = createRandom(seed).shuffle(order.toSorted());
  const sample = take(rows, shuffled);
  const cut = rows.count - (rows.count >> 2);
  if (split === 'auto' && !isGrid && hasNearCopies(sample)) {
    const cells = cellsOf(sample);
    const byCell = cells.map((_, row) => row).sort((a, b) => cells[a] - cells[b]);
    const start = byCell.findIndex((row) => cells[row] === cells[byCell[cut]]);
    if (start >= rows.count / 2)
      return { sample: take(sample, byCell), rows: byCell.map((row) => shuffled[row]), cut: start, kind: 'grouped' };
  }
  return { sample, rows: shuffled, cut, kind: 'random' };
}
