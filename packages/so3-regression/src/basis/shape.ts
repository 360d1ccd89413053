import { type OptionRule, rule } from '@theoremkit/core/internal/options';

/** Which functions a basis spans. */
export interface Shape {
  /** Whether turning all bodies together changes nothing. */
  readonly invariant: boolean;
  /** The most bodies in one term. */
  readonly bodyOrder: number;
  /** The most that l(l + 1) may add up to, over the degrees l of a term's bodies. */
  readonly bandwidth: number;
}

export const MOST_BODIES = 64;
export const MOST_FUNCTIONS = 200_000;
export const BANDWIDTH: OptionRule = rule.integer(0, 1200);
export const ONLY_CONSTANT =
  'These options leave only the constant. A term needs a `bandwidth` of 2, and an `invariant` one needs 4, two bodies and a `bodyOrder` of 2.';

/** The d in the best possible rate, N^(−2s/(2s + d)). */
export function effectiveDimension({ invariant, bodyOrder }: Shape): number {
  return Math.max(0, 3 * bodyOrder - (invariant ? 3 : 0));
}

/** Whether the class of `outer` includes that of `inner`, whatever their bandwidths. */
export function isLooser(outer: Shape, inner: Shape): boolean {
  return (inner.invariant || !outer.invariant) && outer.bodyOrder >= inner.bodyOrder;
}

export function contains(outer: Shape, inner: Shape): boolean {
  return isLooser(outer, inner) && outer.bandwidth >= inner.bandwidth;
}

/** The number of functions, without listing them. The invariant ones are the mean character of a common turn. */
export function basisSize(bodies: number, shape: Shape): number {
  if (!shape.invariant) return Math.round(character(bodies, shape, 0));
  // Weyl's integration formula. The midpoint rule is exact with more nodes than the degrees' largest sum.
  const nodes = Math.ceil(Math.sqrt(shape.bodyOrder * shape.bandwidth)) + 2;
  let total = 0;
  for (let k = 0; k < nodes; k++) {
    const angle = (Math.PI * (k + 0.5)) / nodes;
    total += (1 - Math.cos(angle)) * character(bodies, shape, angle);
  }
  return Math.round(total / nodes);
}

/** The trace of a turn of all bodies by `angle`, by dynamic programming over the bodies and the bandwidth used. */
function character(bodies: number, { bodyOrder, bandwidth }: Shape, angle: number): number {
  // l(l + 1) is even, so the bandwidth is counted in twos.
  let sums = new Float64Array((bandwidth >> 1) + 1);
  sums[0] = 1;
  let total = 1;
  for (let used = 1, subsets = 1; used <= Math.min(bodyOrder, bandwidth / 2); used++) {
    const next = new Float64Array(sums.length);
    for (let l = 1, cost = 1, chi = 1; cost < sums.length; cost += ++l) {
      chi += 2 * Math.cos(l * angle);
      for (let k = cost; k < sums.length; k++) next[k] += (2 * l + 1) * chi * sums[k - cost];
    }
    sums = next;
    subsets *= (bodies - used + 1) / used;
    total += subsets * sums.reduce((a, b) => a + b);
  }
  return total;
}
