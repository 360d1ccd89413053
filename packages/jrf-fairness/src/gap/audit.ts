import { TheoremkitError } from '@theoremkit/core';
import { type OptionRules, rule } from '@theoremkit/core/internal';
import { RATES_OF } from '../measures.js';
import { describeChannel } from '../noise/channel.js';
import type { NoisyOptions, NoisyRows } from '../noisy-rows.js';
import { countCodes } from '../sorted-values.js';
import { type Outcomes, tally } from './cells.js';
import { compare, type Method } from './compare.js';
import { asRecorded, checkShares, groupShares, overall } from './rates.js';
import type { FairnessGap } from './result.js';
import { compareOverRanges } from './sensitivity.js';
import { estimateWarnings, usefulnessWarnings } from './warnings.js';

export interface IntervalOptions {
  /** Default: 0.95. */
  confidence?: number;
  /** `'hoeffding'` holds for any number of rows, and is some four times as wide. Default: `'normal'`. */
  interval?: 'normal' | 'hoeffding';
}

export const INTERVAL_RULES: OptionRules<IntervalOptions> = {
  confidence: rule.confidence,
  interval: rule.oneOf('normal', 'hoeffding'),
};

/** The corrected gap of `outcomes`, with all that is needed to judge it. */
export function audit(
  rows: NoisyRows,
  outcomes: Outcomes,
  options: IntervalOptions & Pick<NoisyOptions, 'labelNoise'> & { hasTruth: boolean },
): FairnessGap {
  const { measure, estimator, effectiveRows, weightsAreCounts, channels } = rows;
  const { confidence = 0.95, interval = 'normal', hasTruth } = options;
  if (estimator === 'paper' && interval === 'hoeffding') {
    throw new TheoremkitError(
      'INVALID_OPTION',
      'The `estimator` "paper" is biased, so it has no Hoeffding `interval`.',
    );
  }
  const method: Method = { measure, estimator, interval, confidence, effectiveRows };
  const evidence = { cells: tally(rows, outcomes), channels, kind: outcomes.kind };
  checkShares(evidence);
  const { comparison, gaps, warnings } = compareOverRanges(evidence, method);
  const observed = compare(asRecorded(evidence), { ...method, estimator: 'exact' });

  const { labels } = channels.group;
  const [shares, observedShares] = [evidence, asRecorded(evidence)].map(groupShares);
  const sizes = countCodes(rows.groups);
  const groups = labels.map((group, g) => ({
    group,
    rows: sizes[g],
    share: shares[g].value,
    observedShare: observedShares[g].value,
    ...Object.fromEntries(
      RATES_OF[measure].map((name, r) => {
        const { value = null, interval = null } = comparison.rates[r][g] ?? {};
        return [name, { value, interval, observed: observed.rates[r][g]?.value ?? null }];
      }),
    ),
  }));

  const { gap, differences, reason } = comparison;
  const widest = differences.find(({ value }) => Math.abs(value) === gap?.value);
  const signed = labels.length === 2 ? widest : undefined;
  const { accuracy, positiveRate } = overall(evidence);
  return {
    gap: gap?.value ?? null,
    interval: gap?.interval ?? null,
    reason,
    observedGap: observed.gap?.value ?? null,
    widest: widest
      ? {
          rate: widest.rate,
          highest: labels[widest.value >= 0 ? widest.second : widest.first],
          lowest: labels[widest.value >= 0 ? widest.first : widest.second],
        }
      : null,
    difference: signed?.value ?? null,
    differenceInterval: signed?.interval ?? null,
    sensitivity: gaps,
    accuracy: hasTruth ? accuracy : null,
    positiveRate,
    groups,
    rows: rows.kept.length,
    excludedRows: rows.excludedRows,
    weighted: rows.weighted,
    outcome: outcomes.name,
    groupNoise: describeChannel(channels.group),
    labelNoise: options.labelNoise ? describeChannel(channels.label) : null,
    settings: { measure, estimator, interval, confidence, weightsAreCounts },
    warnings: [
      ...rows.warnings,
      ...warnings,
      ...estimateWarnings(evidence, comparison, method),
      ...usefulnessWarnings(evidence, hasTruth),
    ],
  };
}
