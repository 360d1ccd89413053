import { total } from './tree.js';

/** The fitted values at `queries` of ridge regression with a free intercept, by Gauss-Jordan elimination. */
export function ridgePredictions(rows, targets, penalty, queries) {
  const design = rows.map((row) => [1, ...row]);
  const system = design[0].map((_, i) => [
    ...design[0].map((_, j) => total(design.map((row) => row[i] * row[j])) + (i === j && i > 0 ? penalty : 0)),
    total(design.map((row, r) => row[i] * targets[r])),
  ]);
  for (const [i, pivot] of system.entries()) {
    for (const row of system) {
      if (row === pivot) continue;
      const factor = row[i] / pivot[i];
      for (let j = i; j < row.length; j++) row[j] -= factor * pivot[j];
    }
  }
  const weights = system.map((row, i) => row.at(-1) / row[i]);
  return queries.map((query) => total([1, ...query].map((entry, i) => entry * weights[i])));
}
