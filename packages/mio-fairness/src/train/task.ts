/** The distinct combinations of yes-or-no features. A model decides on these, not on rows. */
export interface Patterns {
  readonly count: number;
  readonly featureCount: number;
  /** Pattern `p` has the features from `starts[p]` up to `starts[p + 1]` of `features`, in ascending order. */
  readonly starts: Int32Array;
  readonly features: Int32Array;
}

/** For each pattern, 1 if it gets a yes and 0 if not. Relaxations also take values between. */
export type Selection = Uint8Array | Float64Array;

/** The error of a selection is `baseError` plus the `costs` of the patterns that get a yes. */
export interface Task {
  readonly patterns: Patterns;
  readonly costs: Float64Array;
  readonly baseError: number;
}

/** Errors closer than this are equal but for rounding. */
export const ERROR_TOLERANCE = 1e-11;

export function errorOf({ costs, baseError }: Omit<Task, 'patterns'>, selection: Selection): number {
  let error = baseError;
  for (let p = 0; p < costs.length; p++) error += costs[p] * selection[p];
  return error;
}

export function featuresOf({ starts, features }: Patterns, pattern: number): Int32Array {
  return features.subarray(starts[pattern], starts[pattern + 1]);
}

/** For each pattern, the sum of the `weights` of its features. */
export function scorePatterns(
  { count, starts, features }: Patterns,
  weights: ArrayLike<number>,
  out = new Float64Array(count),
): Float64Array {
  for (let p = 0; p < count; p++) {
    let score = 0;
    for (let i = starts[p]; i < starts[p + 1]; i++) score += weights[features[i]];
    out[p] = score;
  }
  return out;
}

/** For each feature, the sum of the `values` of the patterns that have it. */
export function sumByFeature({ count, featureCount, starts, features }: Patterns, values: Float64Array): Float64Array {
  const sums = new Float64Array(featureCount);
  for (let p = 0; p < count; p++) for (let i = starts[p]; i < starts[p + 1]; i++) sums[features[i]] += values[p];
  return sums;
}
