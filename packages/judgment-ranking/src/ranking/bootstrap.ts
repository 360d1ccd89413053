import type { Random } from '@theoremkit/core';
import { drawMultinomial, drawMultiplicities, percentile, sum } from '@theoremkit/core/internal/numeric';
import { pick } from '@theoremkit/core/internal/table';
import type { Clusters } from '@theoremkit/core/internal/votes';
import {
  addUp,
  type Comparisons,
  type Components,
  fitBradleyTerry,
  linkedComponents,
  strongComponents,
} from '@theoremkit/core/internal/votes';
import { type Design, refine } from './design.js';
import { membersOf, sweepsOf } from './groups.js';
import type { Bounds } from './result.js';

/** A function that draws the votes again with replacement, or their whole clusters. */
export function voteResampler(
  { ballots, comparisons, cellOf }: Design,
  clusters: Clusters | null,
  random: Random,
): () => Comparisons {
  // Equal votes are drawn together.
  const kindOf = Float64Array.from(cellOf);
  let examples = refine(kindOf, comparisons.first.length, ballots.shares);
  if (clusters) examples = refine(kindOf, examples.length, clusters.of);
  const [shares, cells] = [pick(ballots.shares, examples), Int32Array.from(examples, (k) => cellOf[k])];
  const counts = new Float64Array(examples.length);
  for (let k = 0; k < kindOf.length; k++) counts[kindOf[k]] += ballots.weights?.[k] ?? 1;
  const votes = Math.max(1, Math.round(sum(counts)));
  const clusterOf = clusters && pick(clusters.of, examples);

  const drawWeights = (): Float64Array => {
    if (!clusterOf) return drawMultinomial(random, votes, counts);
    const times = drawMultiplicities(random, clusters.count);
    return counts.map((count, k) => count * times[clusterOf[k]]);
  };
  return () => ({ ...comparisons, ...addUp({ shares, weights: drawWeights() }, cells, comparisons.first.length) });
}

/** The comparisons without the votes between components. */
export function within(comparisons: Comparisons, { of }: Components): Comparisons {
  const { first, second } = comparisons;
  const keep = (count: number, k: number): number => (of[first[k]] === of[second[k]] ? count : 0);
  return { ...comparisons, wins: comparisons.wins.map(keep), losses: comparisons.losses.map(keep) };
}

/**
 * The parameters of a resample. Where a group falls apart, its largest part keeps its mean of the full fit. Those that
 * swept that part are at ∞, those that it swept at −∞, and the others, which could be at either end, at NaN.
 */
export function refit(drawn: Comparisons, groups: Components, start: Float64Array, ridge: number): Float64Array {
  const parts = ridge > 0 ? linkedComponents(drawn) : strongComponents(drawn);
  const isWhole = parts.count === groups.count;
  const { parameters, converged } = fitBradleyTerry(isWhole ? drawn : within(drawn, parts), {
    ridge,
    start,
    tolerance: 1e-3,
  });
  if (!converged) return parameters.fill(NaN);
  if (isWhole) return parameters;

  const members = membersOf(parts);
  const largest = new Int32Array(groups.count).fill(-1);
  for (const [part, { length, 0: member }] of members.entries()) {
    if (length > (members[largest[groups.of[member]]]?.length ?? 1)) largest[groups.of[member]] = part;
  }
  const shifts = members.map((own, part) =>
    largest[groups.of[own[0]]] === part ? own.reduce((total, i) => total + start[i], 0) / own.length : NaN,
  );
  // A part sweeps only those of lower numbers, so one pass each way follows every chain.
  const sweeps = sweepsOf(drawn, parts);
  for (let part = parts.count - 1; part >= 0; part--) {
    for (const below of sweeps[part].keys())
      if (!Number.isNaN(shifts[part]) && Number.isNaN(shifts[below])) shifts[below] = -Infinity;
  }
  for (const [part, swept] of sweeps.entries()) {
    if (Number.isNaN(shifts[part]) && [...swept.keys()].some((below) => shifts[below] > -Infinity))
      shifts[part] = Infinity;
  }
  for (const [i, part] of parts.of.entries()) parameters[i] += shifts[part];
  return parameters;
}

/** The percentile interval of one parameter. */
export function percentileBounds(resamples: readonly Float64Array[], parameter: number, confidence: number): Bounds {
  const end = (share: number, unknown: number): number | null => {
    const values = Float64Array.from(resamples, (drawn) =>
      Number.isNaN(drawn[parameter]) ? unknown : drawn[parameter],
    );
    const value = percentile(values, share);
    return Number.isFinite(value) ? value : null;
  };
  return [end((1 - confidence) / 2, -Infinity), end((1 + confidence) / 2, Infinity)];
}
