import { gram, type Matrix, multiply } from '@theoremkit/core';
import { inverseFactor } from '@theoremkit/core/internal/numeric';
import type { BradleyTerryFit, Comparisons } from '@theoremkit/core/internal/votes';
import type { Scores } from '../intervals/sandwich.js';
import type { Design } from './design.js';

/** Each vote's term of the gradient: its residual times its row of the design. O(n³). */
export function voteScores(
  { ballots, comparisons, cellOf }: Design,
  fit: BradleyTerryFit,
  groups: readonly (readonly number[])[],
  ridge: number,
): Scores {
  const { first, second, shares, weights, covariates } = ballots;
  const { size, wins, losses } = comparisons;
  const curvature = information(comparisons, fit.curvature, ridge);
  const bread = centredInverse(curvature, groups);
  return {
    count: first.length,
    candidates: size,
    parameters: size + covariates.length,
    weights,
    model: bread,
    visit(k, add) {
      const cell = cellOf[k];
      const residual = shares[k] - fit.chances[cell];
      const bend = fit.curvature[cell] / (wins[cell] + losses[cell]);
      add(first[k], residual, bend);
      add(second[k], -residual, bend);
      for (let j = 0; j < covariates.length; j++) {
        add(size + j, residual * covariates[j][k], bend * covariates[j][k] ** 2);
      }
    },
    wrap(meat) {
      fillSilent(meat, curvature, groups.flat());
      // The ridge is a prior, whose doubt stays in the estimate.
      for (let i = 0; i < size; i++) meat.values[i * meat.rows + i] += ridge;
      return multiply(multiply(bread, meat), bread);
    },
  };
}

/** Votes that are all ties, or all in one cluster, leave no residual to measure their noise by. The model's stands in. */
function fillSilent({ rows, values }: Matrix, curvature: Matrix, candidates: readonly number[]): void {
  const silent = new Set(candidates.filter((i) => values[i * rows + i] < 1e-10 * curvature.values[i * rows + i]));
  for (const i of silent) {
    for (const j of candidates) {
      if (j === i || (silent.has(j) && j < i)) continue;
      const shared = -curvature.values[i * rows + j];
      values[i * rows + i] += shared;
      values[j * rows + j] += shared;
      values[i * rows + j] = values[j * rows + i] -= shared;
    }
  }
}

/** The Fisher information, Σ curvature·xxᵀ, with `ridge` on the strengths. */
export function information(
  { size, first, second, covariates }: Comparisons,
  curvature: Float64Array,
  ridge: number,
): Matrix {
  const side = size + covariates.length;
  const values = new Float64Array(side * side);
  const columns = Int32Array.from([0, 0, ...covariates.map((_, j) => size + j)]);
  const entries = Float64Array.from([1, -1, ...covariates.map(() => 0)]);
  for (let k = 0; k < first.length; k++) {
    [columns[0], columns[1]] = [first[k], second[k]];
    for (let j = 0; j < covariates.length; j++) entries[2 + j] = covariates[j][k];
    for (let a = 0; a < columns.length; a++) {
      for (let b = 0; b < columns.length; b++)
        values[columns[a] * side + columns[b]] += curvature[k] * entries[a] * entries[b];
    }
  }
  for (let i = 0; i < size; i++) values[i * side + i] += ridge;
  return { rows: side, columns: side, values };
}

/** The pseudo-inverse of an information matrix, for strengths that sum to 0 in each of `groups`. */
export function centredInverse(matrix: Matrix, groups: readonly (readonly number[])[]): Matrix {
  const { rows } = matrix;
  const addToBlocks = (values: Float64Array, amount: (members: readonly number[]) => number): void => {
    for (const members of groups) {
      const entry = amount(members);
      for (const i of members) for (const j of members) values[i * rows + j] += entry;
    }
  };
  // A group's mean is an eigenvector. It is lifted to the size of the others, and then taken out of the inverse.
  const lifted = matrix.values.slice();
  addToBlocks(
    lifted,
    (members) => (members.reduce((total, i) => total + matrix.values[i * rows + i], 0) || 1) / members.length ** 2,
  );
  const inverse = gram(inverseFactor({ ...matrix, values: lifted }));
  addToBlocks(
    inverse.values,
    (members) => -members.reduce((total, j) => total + inverse.values[members[0] * rows + j], 0) / members.length,
  );
  return inverse;
}
