import { range, sum } from './games.js';

/** Gauss and Jordan's elimination. Gives nothing for a singular system. */
export function solveSystem(matrix, right) {
  const rows = matrix.map((row, i) => [...row, right[i]]);
  for (const k of range(rows.length)) {
    const best = range(rows.length)
      .slice(k)
      .reduce((a, b) => (Math.abs(rows[b][k]) > Math.abs(rows[a][k]) ? b : a));
    if (Math.abs(rows[best][k]) < 1e-11) return undefined;
    [rows[k], rows[best]] = [rows[best], rows[k]];
    const lead = rows[k].map((value) => value / rows[k][k]);
    for (const i of range(rows.length))
      rows[i] = i === k ? lead : rows[i].map((value, j) => value - rows[i][k] * lead[j]);
  }
  return rows.map((row) => row.at(-1));
}

export const dot = (a, b) => sum(a.map((value, i) => value * b[i]));
export const times = (matrix, vector) => matrix.map((row) => dot(row, vector));
export const subsets = (size) => range(2 ** size).map((bits) => range(size).filter((i) => bits & (1 << i)));
export const distance = (a, b) => Math.max(...a.map((value, i) => Math.abs(value - b[i])));

/** Every corner of the set of equilibria, from every choice of tight constraints. */
export function equilibriumCorners(matrix) {
  const size = matrix.length;
  const constraints = [
    ...matrix.map((row) => row.map((chance) => chance - 0.5)),
    ...range(size).map((i) => range(size).map((j) => -Number(i === j))),
  ];
  return subsets(2 * size)
    .filter((tight) => tight.length === size - 1)
    .map((tight) => solveSystem([...tight.map((k) => constraints[k]), Array(size).fill(1)], [...tight.map(() => 0), 1]))
    .filter((corner) => corner && times(constraints, corner).every((value) => value < 1e-10));
}
