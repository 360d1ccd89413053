// A shuffled time series, or repeated rows, put a near copy of each held-out row among the training rows. Holding out
// whole neighbourhoods prevents that (spatial block cross-validation).
import type { Orientations } from '../sample.js';

const [PROBES, LEAST_ROWS, MOST_RANKED] = [65, 32, 128];
/** The nearest row's distance, as a share of what it would be if the rows filled three dimensions. */
const NEAR = 0.8;
/** A lead of so many probes settles the majority (a sequential test). */
const DECISIVE = 12;
const [ROWS_PER_CELL, LEAST_CELLS, MOST_CELLS] = [25, 40, 256];

/** It may stop early once it reaches `limit`. */
function squaredDistance(matrices: Float64Array, width: number, a: number, b: number, limit: number): number {
  let total = 0;
  // Three at a time, so that the test is seldom a close call for the processor to predict.
  for (let i = a * width, j = b * width, end = i + width; i < end && total < limit; i += 3, j += 3) {
    const x = matrices[i] - matrices[j];
    const y = matrices[i + 1] - matrices[j + 1];
    const z = matrices[i + 2] - matrices[j + 2];
    total += x * x + y * y + z * z;
  }
  return total;
}

function hasNeighbour(matrices: Float64Array, width: number, probe: number, limit: number): boolean {
  for (let row = 0; row * width < matrices.length; row++)
    if (squaredDistance(matrices, width, probe, row, limit) < limit && row !== probe) return true;
  return false;
}

/** Whether most rows have a neighbour far nearer than their spread explains. The first rows stand for all. */
export function hasNearCopies({ bodies, count, matrices }: Orientations): boolean {
  if (count < LEAST_ROWS) return false;
  const ranked = new Float64Array(Math.min(count, MOST_RANKED));
  const probes = Math.min(count, PROBES);
  let lead = 0;
  for (let probe = 0; probe < probes && Math.abs(lead) < DECISIVE; probe++) {
    for (let row = 0; row < ranked.length; row++)
      ranked[row] = squaredDistance(matrices, 9 * bodies, probe, row, Infinity);
    const eighth = ranked.sort()[ranked.length >> 3];
    // The number of rows within a distance goes as its cube, and is ln 2 at the nearest's median.
    const limit = eighth * (NEAR * Math.cbrt(Math.LN2 / (count / 8))) ** 2;
    lead += hasNeighbour(matrices, 9 * bodies, probe, limit) ? 1 : -1;
  }
  return lead > 0;
}

/** For each row, the nearest of the first few: its Voronoi cell. */
export function cellsOf({ bodies, count, matrices }: Orientations): Int32Array {
  const cells = Math.min(count, MOST_CELLS, Math.max(LEAST_CELLS, count / ROWS_PER_CELL));
  return new Int32Array(count).map((_, row) => {
    let [nearest, least] = [0, Infinity];
    for (let cell = 0; cell < cells; cell++) {
      const distance = squaredDistance(matrices, 9 * bodies, cell, row, least);
      if (distance < least) [nearest, least] = [cell, distance];
    }
    return nearest;
  });
}
