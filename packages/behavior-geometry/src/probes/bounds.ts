// Intervals for the mean of all items from a random few, for any model. Scores run from 0 to 1.
//
// Both ways of drawing are strongly Rayleigh (Brändén and Jonasson 2012), which has two consequences. The number of
// passes among the probes is a sum of independent Bernoulli variables, so it falls in any interval around its mean at
// least as often as a binomial count does (Hoeffding 1956, Theorem 5). And the expected product of positive values over
// the probes is a homogeneous stable polynomial in them. Its `count`-th root is therefore concave (Gårding 1959), and lies
// under its tangent at 1, which is the values' mean. So constant bets on the probes are e-values.
//
// Where `binary` is set and a model earns partial credit, the probes decide which interval it gets, and neither proof applies.

import type { Interval } from '@theoremkit/core';
import { sum } from '@theoremkit/core/internal/numeric';
import { clopperPearson, logChoose } from '../statistics/binomial.js';
import { bisect } from '../statistics/bisect.js';

/** Multiples of the stake that is best against the largest variance. The higher ones win on scores that vary less. */
const STAKES = [1, 2, 4];
/** Of one's wealth, on one probe. */
const MOST_RISKED = 0.95;

export interface Sampling {
  readonly method: 'stratified' | 'sample';
  readonly count: number;
  readonly items: number;
  /** Whether every score is 0 or 1. */
  readonly binary: boolean;
  readonly confidence: number;
}

/** A function from one model's scores on the probes to its interval. */
export function samplingBounds(sampling: Sampling): (scores: Float64Array) => Interval {
  const { method, count, items, binary } = sampling;
  const error = 1 - sampling.confidence;
  const fewestOf: number[] = [];
  const fewest = (passes: number): number =>
    (fewestOf[passes] ??= (method === 'sample' ? hypergeometricBound : blakerBound)(passes, count, items, error));
  const least = (scores: Float64Array): number => {
    const total = sum(scores);
    const bound =
      method === 'sample' ? total / count - Math.sqrt(Math.log(2 / error) / (2 * count)) : bettingBound(scores, error);
    // What the probes scored is certain.
    return Math.max(bound, total / items);
  };
  return (scores) => {
    if (binary && scores.every((score) => score === 0 || score === 1)) {
      const passes = sum(scores);
      return [fewest(passes) / items, (items - fewest(count - passes)) / items];
    }
    const low = least(scores);
    return [low, Math.max(low, 1 - least(scores.map((score) => 1 - score)))];
  };
}

/** The fewest passes among all `items` that make `passes` or more among the probes likelier than `error / 2`. */
function hypergeometricBound(passes: number, count: number, items: number, error: number): number {
  const isTooFew = (all: number): boolean => {
    let tail = 0;
    for (let x = Math.max(passes, count - (items - all)); x <= Math.min(count, all); x++) {
      tail += Math.exp(logChoose(all, x) + logChoose(items - all, count - x) - logChoose(items, count));
    }
    return tail <= error / 2;
  };
  return Math.round(
    bisect(passes - 1, items - count + passes, (all) => isTooFew(Math.floor(all)), Math.log2(items) + 3),
  );
}

/**
 * The fewest passes among all `items` that Blaker's (2000) exact binomial test accepts. It is never wider than
 * Clopper and Pearson's. Counts beside the mean are always accepted, which Hoeffding's theorem needs.
 */
function blakerBound(passes: number, count: number, items: number, error: number): number {
  const logWays = Array.from({ length: count + 1 }, (_, x) => logChoose(count, x));
  const accepts = (rate: number): boolean => {
    if (count * rate > passes - 1) return true;
    const masses = logWays.map((ways, x) => Math.exp(ways + x * Math.log(rate) + (count - x) * Math.log1p(-rate)));
    const tail = sum(masses.slice(passes));
    let opposite = 0;
    for (let x = 0; x < passes && opposite + masses[x] <= tail * (1 + 1e-9); x++) opposite += masses[x];
    return tail + opposite > error;
  };
  const start = Math.min(clopperPearson(passes, count, error)[0], (passes - 1) / count);
  let all = Math.max(passes, Math.floor(start * items));
  while (all < items - count + passes && !accepts(all / items)) all++;
  return all;
}

/** The least mean against which a mixture of constant bets does not multiply its wealth by `2 / error`. */
function bettingBound(scores: Float64Array, error: number): number {
  const unit = Math.sqrt((8 * Math.log(2 / error)) / scores.length);
  const isRefuted = (mean: number): boolean => {
    let wealth = 0;
    for (const multiple of STAKES) wealth += growth(scores, mean, Math.min(multiple * unit, MOST_RISKED / mean));
    return wealth / STAKES.length >= 2 / error;
  };
  return bisect(0, sum(scores) / scores.length, isRefuted, 20);
}

function growth(scores: Float64Array, mean: number, stake: number): number {
  let [product, logarithm] = [1, 0];
  for (let k = 0; k < scores.length; k++) {
    product *= 1 + stake * (scores[k] - mean);
    if (product > 1e100 || product < 1e-100) [product, logarithm] = [1, logarithm + Math.log(product)];
  }
  return product * Math.exp(logarithm);
}

/** The `⌈confidence·(n + 1)⌉`-th smallest absolute error, as in conformal prediction. `null` if there are too few. */
export function calibratedHalfWidth(errors: ArrayLike<number>, confidence: number): number | null {
  return Float64Array.from(errors, Math.abs).sort()[Math.ceil(confidence * (errors.length + 1) - 1e-9) - 1] ?? null;
}
