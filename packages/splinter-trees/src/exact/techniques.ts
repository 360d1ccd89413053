/** What makes the exact search fast. Each only saves time, which the tests check by switching it off. */
export interface Techniques {
  /** A split costs at least two leaves, one test and the errors that no tree avoids. */
  readonly floor: boolean;
  /** A budget pays for only so many leaves, which limits both children and depth. */
  readonly arity: boolean;
  /** Rows with the same bins and different classes are errors in every tree. */
  readonly equalRows: boolean;
  /** With one level left, an axis is skipped if its best split with leaves of any size is too dear. */
  readonly stumps: boolean;
  /** More rows never cost less. */
  readonly monotonicity: boolean;
  /** Taking a row away saves at most one error and its tests. */
  readonly similarity: boolean;
  readonly cache: boolean;
  /** Binary trees of depth two are solved from counts of pairs of cuts. */
  readonly pairs: boolean;
  /** Two-valued columns that are thresholds of one quantity are searched as that quantity. */
  readonly nesting: boolean;
}

export const ALL_TECHNIQUES: Techniques = {
  floor: true,
  arity: true,
  equalRows: true,
  stumps: true,
  monotonicity: true,
  similarity: true,
  cache: true,
  pairs: true,
  nesting: true,
};
