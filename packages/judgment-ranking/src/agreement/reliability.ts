import type { Interval, Random } from '@theoremkit/core';
import { drawMultiplicities, normalCdf, percentile, studentQuantile } from '@theoremkit/core/internal/numeric';
import type { Clusters } from '@theoremkit/core/internal/votes';
import { renumber } from '@theoremkit/core/internal/votes';
import type { Watch } from '@theoremkit/core/internal/work';
import { FEWEST_RESAMPLES, resample } from '../resample.js';
import { alphaOf, TERMS, unitTerms } from './alpha.js';
import type { Judgments } from './judgments.js';
import type { Rating } from './ratings.js';

export interface Reliability {
  /** Krippendorff's α: 1 for perfect agreement and 0 for chance. `null` if every verdict is the same. */
  readonly alpha: number | null;
  readonly interval: Interval | null;
  /** How often two judges of a unit give the same verdict or score. */
  readonly agreement: number;
  /** How often two verdicts would be the same by chance. `null` for scores. */
  readonly chanceAgreement: number | null;
}

/** α over `units` of two or more ratings, with a percentile bootstrap of the units or of their clusters. */
export function reliability(
  units: readonly (readonly Rating[])[],
  scale: Judgments['scale'],
  clusters: Clusters | undefined,
  bootstrap: { resamples: number; confidence: number; random: Random; watch: Watch<unknown> },
): Reliability {
  const { resamples, confidence, random, watch } = bootstrap;
  const clusterOf = Int32Array.from(units, ([{ example }], unit) => clusters?.of[example] ?? unit);
  const count = renumber(clusterOf, clusters?.count ?? units.length).length;
  // Squares of scores far from 0 would swallow their differences.
  const origin = scale === 'interval' ? units[0][0].value : 0;
  const terms = new Float64Array(TERMS * count);
  for (const [unit, ratings] of units.entries()) {
    const own = unitTerms(
      ratings.map(({ value }) => value - origin),
      scale,
    );
    for (let t = 0; t < TERMS; t++) terms[TERMS * clusterOf[unit] + t] += own[t];
  }
  const addUp = (times: Float64Array): Float64Array => {
    const total = new Float64Array(TERMS);
    for (let g = 0; g < count; g++) for (let t = 0; t < TERMS; t++) total[t] += times[g] * terms[TERMS * g + t];
    return total;
  };

  const total = addUp(new Float64Array(count).fill(1));
  const [size, , equal, ...verdicts] = total;
  const { values } = resample(count > 1 ? resamples : 0, watch, () =>
    alphaOf(addUp(drawMultiplicities(random, count)), scale),
  );
  // Hesterberg's (2015) expanded percentiles, as those of few clusters are too narrow.
  const tail = (): number =>
    normalCdf(Math.sqrt(count / (count - 1)) * studentQuantile((1 - confidence) / 2, count - 1));
  const end = (share: number): number => percentile(Float64Array.from(values), share);
  return {
    alpha: alphaOf(total, scale),
    interval: values.length >= FEWEST_RESAMPLES / 2 ? [end(tail()), end(1 - tail())] : null,
    agreement: equal / size,
    chanceAgreement:
      scale === 'nominal' ? verdicts.reduce((sum, n) => sum + n * (n - 1), 0) / (size * (size - 1)) : null,
  };
}
