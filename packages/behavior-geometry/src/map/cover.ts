// A few models that stand for all. For a radius: greedy set cover (Chvátal 1979). For a count: farthest-first
// traversal for k-centre (Gonzalez 1985). O(n²) given the distances.

import { type Label, type Matrix, TheoremkitError } from '@theoremkit/core';

import { checkOptions, type OptionRules, rule } from '@theoremkit/core/internal/options';
import { indices, rowOf } from '../results/matrices.js';

/** Give one of the two. */
export interface CoverOptions {
  /** Choose this many models, or fewer if the rest are copies of them. */
  count?: number;
  /** Choose enough for every model to be within this distance of one. */
  radius?: number;
}

export interface Cover {
  readonly models: readonly Label[];
  /** For each of those, the models that are nearest to it. */
  readonly members: readonly (readonly Label[])[];
  /** The farthest that any model is from its nearest chosen one. */
  readonly radius: number;
  /** With `count`: no choice of as many has a smaller radius than this. Otherwise `null`. */
  readonly lowerBound: number | null;
}

const RULES: OptionRules<CoverOptions> = { count: rule.integer(1), radius: rule.number(0) };

export function findCover(names: readonly Label[], distancesOf: () => Matrix, options: CoverOptions): Cover {
  checkOptions(options, RULES);
  const { count, radius } = options;
  if ((count === undefined) === (radius === undefined)) {
    throw new TheoremkitError('INVALID_OPTION', 'A cover takes either `count` or `radius`.');
  }
  const distances = distancesOf();
  const centres = count === undefined ? setCover(distances, radius as number) : farthestFirst(distances, count);
  const members = centres.map((): Label[] => []);
  let reach = 0;
  for (const [model, name] of names.entries()) {
    const own = rowOf(distances, model);
    const nearest = leastAt(centres.map((centre) => own[centre]));
    members[nearest].push(name);
    reach = Math.max(reach, own[centres[nearest]]);
  }
  // The centres and the farthest model are all `reach` apart, and any `count` centres leave two of them to share one.
  return {
    models: centres.map((k) => names[k]),
    members,
    radius: reach,
    lowerBound: count === undefined ? null : reach / 2,
  };
}

function farthestFirst(distances: Matrix, count: number): number[] {
  // The most central model is the best cover of one.
  const centres = [
    leastAt(indices(distances.rows).map((model) => rowOf(distances, model).reduce((a, b) => Math.max(a, b)))),
  ];
  let gaps = rowOf(distances, centres[0]);
  while (centres.length < count) {
    const farthest = leastAt(gaps.map((gap) => -gap));
    if (gaps[farthest] === 0) break;
    centres.push(farthest);
    const own = rowOf(distances, farthest);
    gaps = gaps.map((gap, model) => Math.min(gap, own[model]));
  }
  return centres;
}

function setCover(distances: Matrix, radius: number): number[] {
  const all = indices(distances.rows);
  const near = (model: number): number[] =>
    all.filter((other) => distances.values[model * all.length + other] <= radius);
  const gains = all.map((model) => near(model).length);
  const uncovered = new Set(all);
  const centres: number[] = [];
  while (uncovered.size > 0) {
    const best = leastAt(gains.map((gain) => -gain));
    centres.push(best);
    for (const model of near(best)) if (uncovered.delete(model)) for (const other of near(model)) gains[other]--;
  }
  return centres;
}

/** Ties go to the first. */
function leastAt(values: ArrayLike<number>): number {
  let best = 0;
  for (let k = 1; k < values.length; k++) if (values[k] < values[best]) best = k;
  return best;
}
