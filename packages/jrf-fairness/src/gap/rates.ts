import { type Label, TheoremkitError } from '@theoremkit/core';
import { formatPercent, labelToText, quote } from '@theoremkit/core/internal';
import { type Correction, type RateName, STRATUM_OF } from '../measures.js';
import { noiseless } from '../noise/channel.js';
import type { Channels } from '../noisy-rows.js';
import type { Cells, Outcomes } from './cells.js';
import { added, corrected, type Estimate, moving, outer, quotient, type Ratio } from './estimates.js';

/** The rows' sums, and what is needed to correct them. */
export interface Evidence {
  readonly correction: Correction;
  readonly cells: Cells;
  readonly channels: Channels;
  readonly kind: Outcomes['kind'];
}

/** A smaller share is 0 within rounding. */
export const LEAST_SHARE = 1e-12;

/**
 * Each group's rate, or `null` where the corrected rows that it is a share of come to nothing.
 * With `pools`, that of each list of groups taken together.
 */
export function groupRates(
  evidence: Evidence,
  name: RateName,
  pools?: readonly (readonly number[])[],
): (Ratio | null)[] {
  if (evidence.correction === 'paper') return publishedRates(evidence);
  const rates = evidence.channels.group.labels.map((_, group) => exactRate(evidence, group, name));
  const pooled = pools?.map((groups) => ({
    numerator: added(groups.map((g) => rates[g].numerator)),
    denominator: added(groups.map((g) => rates[g].denominator)),
  }));
  return (pooled ?? rates).map((rate) => (rate.denominator.value > LEAST_SHARE ? rate : null));
}

/** Noise acts on joint masses, so those are corrected first and divided afterwards. */
function exactRate({ cells, channels, kind }: Evidence, group: number, name: RateName): Ratio {
  const stratum = STRATUM_OF[name];
  return {
    numerator:
      kind === 'labels'
        ? corrected(cells, 'mass', channels, group, STRATUM_OF.truePositiveRate)
        : corrected(cells, 'yes', channels, group, stratum),
    denominator: corrected(cells, 'mass', channels, group, stratum),
  };
}

/** The published formula divides first, and applies the inverse matrix to the recorded groups' rates. */
function publishedRates(evidence: Evidence): Ratio[] {
  const { inverse, samples, column, labels } = evidence.channels.group;
  const channels = { ...evidence.channels, group: noiseless(column, labels) };
  const recorded = labels.map((_, group) => {
    const rate = exactRate({ ...evidence, channels }, group, 'selectionRate');
    const [value, mass] = [quotient(rate), rate.denominator.value];
    return moving(value, [1 / mass, rate.numerator], [-value / mass, rate.denominator]);
  });
  const values = inverse.map((row) => row.reduce((total, weight, k) => total + weight * recorded[k].value, 0));
  return inverse.map((row, group) => {
    const { slopes } = moving(values[group], ...row.map((weight, k) => [weight, recorded[k]] as const));
    const inMatrix = outer(samples.length > 0 ? row.map((weight) => -weight) : [], values);
    const numerator: Estimate = { value: values[group], slopes: [slopes[0], slopes[1], inMatrix, slopes[3]] };
    return { numerator, denominator: moving(1, [0, numerator]) };
  });
}

/** The same rows with every record taken at its word. */
export function asRecorded(evidence: Evidence): Evidence {
  const [group, label] = [evidence.channels.group, evidence.channels.label].map(({ column, labels }) =>
    noiseless(column, labels),
  );
  return { ...evidence, correction: 'independent', channels: { group, label } };
}

export function groupShares({ cells, channels }: Evidence): Estimate[] {
  return channels.group.labels.map((_, group) => corrected(cells, 'mass', channels, group, STRATUM_OF.selectionRate));
}

/** @throws TheoremkitError if the noise leaves some group no share of the rows. */
export function checkShares(evidence: Evidence): void {
  const shares = groupShares(evidence).map(({ value }) => value);
  const group = shares.indexOf(Math.min(...shares));
  if (shares[group] > LEAST_SHARE) return;
  const { column, labels } = evidence.channels.group;
  const recorded = groupShares(asRecorded(evidence))[group].value;
  throw new TheoremkitError(
    'INVALID_DATA',
    `${formatPercent(recorded)} of ${quote(column)} is recorded as ${labelToText(labels[group])}, which under this \`groupNoise\` makes its true share ${formatPercent(shares[group])}. Either the noise is overstated, or the rows are too few to find so small a group.`,
  );
}

/** Why a group has no such rate. */
export function undefinedRate({ label }: Channels, name: RateName, group: Label): string {
  if (name === 'selectionRate') {
    return `No verified row is truly in the group ${labelToText(group)}, so it has no rate. Verify more rows.`;
  }
  const truth = labelToText(label.labels[STRATUM_OF[name][1]]);
  const rate = name === 'truePositiveRate' ? 'true-positive' : 'false-positive';
  return `Once corrected, the group ${labelToText(group)} has no rows whose true ${quote(label.column)} is ${truth}, so it has no ${rate} rate.`;
}

/** The share of all rows with a yes and, if there are labels beside the outcomes, the true labels' view of them. */
export function overall({ cells, channels, kind }: Evidence): {
  positiveRate: number;
  accuracy: number;
  baseRate: number;
} {
  const total = (table: 'mass' | 'yes', name: RateName): number =>
    channels.group.labels.reduce<number>(
      (sum, _, group) => sum + corrected(cells, table, channels, group, STRATUM_OF[name]).value,
      0,
    );
  const baseRate = total('mass', 'truePositiveRate');
  return {
    positiveRate: kind === 'labels' ? baseRate : cells.yes.reduce((a, b) => a + b),
    accuracy: total('yes', 'truePositiveRate') + 1 - baseRate - total('yes', 'falsePositiveRate'),
    baseRate,
  };
}
