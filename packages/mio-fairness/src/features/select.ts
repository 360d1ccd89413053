import { sum } from '@theoremkit/core/internal';
import type { Levels } from '../groups/levels.js';
import { type Feature, featureFlags, sumByLevel, sumOver } from './candidates.js';

/** Something for the features to explain, with 0 or 1 for each row. */
export interface Aim {
  readonly flags: ArrayLike<number>;
  readonly importance: number;
}

const NEGLIGIBLE = 1e-10;

/**
 * Up to `most` of the `candidates`, in their own order, by forward selection: each next one is that which adds most to
 * a weighted least-squares fit of the aims. Features that split the rows alike, or not at all, are left out.
 */
export function selectFeatures(
  candidates: readonly Feature[],
  aims: readonly Aim[],
  stakes: Float64Array,
  most: number,
  checkpoint: () => void,
): Feature[] {
  const columns = [...new Set(candidates.map(({ column }) => column))];
  const masses = (values: Float64Array): Float64Array => {
    const byLevel = new Map<Levels, Float64Array>(columns.map((column) => [column, sumByLevel(column, values)]));
    return Float64Array.from(candidates, (feature) => sumOver(feature, byLevel.get(feature.column) as Float64Array));
  };
  const means = masses(stakes);
  const covariances = (flags: ArrayLike<number>): Float64Array => {
    checkpoint();
    const weighted = new Float64Array(stakes.length);
    for (let row = 0; row < weighted.length; row++) weighted[row] = stakes[row] * flags[row];
    const mean = sum(weighted);
    return masses(weighted).map((mass, j) => mass - mean * means[j]);
  };
  const variances = means.map((mean) => mean * (1 - mean));
  // What is left of each candidate's variance, and of its covariance with each aim, beside the chosen ones.
  const leftVariances = variances.slice();
  const leftCovariances = aims.map(({ flags }) => covariances(flags));
  const directions: Float64Array[] = [];
  const open = new Set([...candidates.keys()].filter((j) => variances[j] > NEGLIGIBLE));
  const chosen: number[] = [];

  while (chosen.length < most && open.size > 0) {
    const worth = (j: number): number =>
      leftVariances[j] > NEGLIGIBLE
        ? sum(aims.map(({ importance }, a) => importance * leftCovariances[a][j] ** 2)) / leftVariances[j]
        : -1;
    const pick = [...open].reduce((best, j) => (worth(j) > worth(best) + 1e-14 ? j : best));
    chosen.push(pick);
    const shared = covariances(featureFlags(candidates[pick]));
    for (const j of open) {
      if (j === pick || shared[j] ** 2 >= variances[j] * variances[pick] * (1 - NEGLIGIBLE)) open.delete(j);
    }
    // One that the others determine adds nothing to a fit, but can still shorten a rule.
    if (leftVariances[pick] <= NEGLIGIBLE) continue;

    const length = Math.sqrt(leftVariances[pick]);
    const direction = shared.map(
      (own, j) => directions.reduce((left, earlier) => left - earlier[j] * earlier[pick], own) / length,
    );
    directions.push(direction);
    for (const left of leftCovariances) {
      const along = left[pick] / length;
      for (const j of open) left[j] -= along * direction[j];
    }
    for (const j of open) leftVariances[j] -= direction[j] ** 2;
  }
  return chosen.sort((a, b) => a - b).map((j) => candidates[j]);
}
