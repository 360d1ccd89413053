/** The distinct combinations of yes-or-no features. A model decides on these, not on rows. */
export interface Patterns {
  readonly count: number;
  readonly featureCount: number;
  /** Pattern `p` has the features from `starts[p]` up to `starts[p + 1]` of `features`, in ascending order. */
  readonly starts: Int32Array;
  readonly features: Int32Array;
  /** The same again, in the form that sums quickest. */
  readonly blocks: readonly Block[];
}

/** Some neighbouring features, which occur in few combinations. Sums go through a table of those. */
export interface Block {
  /** Each in ascending order. */
  readonly combinations: readonly (readonly number[])[];
  readonly ofPattern: Int32Array;
}

export function toPatterns(count: number, featureCount: number, blocks: readonly Block[]): Patterns {
  const starts = new Int32Array(count + 1);
  const features: number[] = [];
  for (let p = 0; p < count; p++) {
    for (const { combinations, ofPattern } of blocks) for (const f of combinations[ofPattern[p]]) features.push(f);
    starts[p + 1] = features.length;
  }
  return { count, featureCount, starts, features: Int32Array.from(features), blocks };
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
  { count, blocks }: Patterns,
  weights: ArrayLike<number>,
  out = new Float64Array(count),
): Float64Array {
  out.fill(0);
  for (const { combinations, ofPattern } of blocks) {
    const table = new Float64Array(combinations.length);
    for (let c = 0; c < table.length; c++) for (const f of combinations[c]) table[c] += weights[f];
    for (let p = 0; p < count; p++) out[p] += table[ofPattern[p]];
  }
  return out;
}

/** For each feature, the sum of the `values` of the patterns that have it. */
export function sumByFeature({ count, featureCount, blocks }: Patterns, values: Float64Array): Float64Array {
  const sums = new Float64Array(featureCount);
  for (const { combinations, ofPattern } of blocks) {
    const table = new Float64Array(combinations.length);
    for (let p = 0; p < count; p++) table[ofPattern[p]] += values[p];
    for (let c = 0; c < table.length; c++) for (const f of combinations[c]) sums[f] += table[c];
  }
  return sums;
}
