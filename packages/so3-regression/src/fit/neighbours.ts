// A shuffled time series, or repeated rows, put a near copy of each held-out row among the training rows. Holding out
// whole neighbourhoods prevents that (spatial block cross-validation).
import type { Orientations } from '../sample.js';

const [PROBES, LEAST_ROWS, MOST_RANKED] = [65, 32, 128];
/** The nearest row's distance, as a share of what it would be if the rows filled three dimensions. */
const NEAR = 0.8;
const [ROWS_PER_CELL, LEAST_CELLS, MOST_CELLS] = [25, 40, 256];

/** It may stop early once it reaches `limit`. */
function squaredDistance({ bodies, matrices }: Orientations, a: number, b: number, limit: number): number {
  const width = 9 * bodies;
  let total = 0;
  for (let k = 0; k < width && total < limit; k++) {
    const step = matrices[a * width + k] - matrices[b * width + k];
    total += step * step;
  }
  return total;
}

/** Whether most rows have a neighbour far nearer than their spread explains. The first rows stand for all. */
export function hasNearCopies(rows: Orientations): boolean {
  const { count } = rows;
  if (count < LEAST_ROWS) return false;
  const ranked = new Float64Array(Math.min(count, MOST_RANKED));
  const probes = Math.min(count, PROBES);
  let found = 0;
  for (let probe = 0; Math.max(found, probe - found) <= probes / 2 && probe < probes; probe++) {
    const eighth = ranked.map((_, row) => squaredDistance(rows, probe, row, Infinity)).sort()[ranked.length >> 3];
    // The number of rows within a distance goes as its cube, and is ln 2 at the nearest's median.
    const limit = eighth * (NEAR * Math.cbrt(Math.LN2 / (count / 8))) ** 2;
    let row = 0;
    while (row < count && (row === probe || squaredDistance(rows, probe, row, limit) >= limit)) row++;
    if (row < count) found++;
  }
  return found > probes / 2;
}

/** For each row, the nearest of the first few: its Voronoi cell. */
export function cellsOf(rows: Orientations): Int32Array {
  const cells = Math.min(rows.count, MOST_CELLS, Math.max(LEAST_CELLS, rows.count / ROWS_PER_CELL));
  return new Int32Array(rows.count).map((_, row) => {
    let [nearest, least] = [0, Infinity];
    for (let cell = 0; cell < cells; cell++) {
      const distance = squaredDistance(rows, cell, row, least);
      if (distance < least) [nearest, least] = [cell, distance];
    }
    return nearest;
  });
}
