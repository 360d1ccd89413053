import { type Interval, TheoremkitError } from '@theoremkit/core';
import { type OptionRules, rule } from '@theoremkit/core/internal';
import { probabilityNoise } from '../groups/probabilities.js';
import { RATES_OF } from '../measures.js';
import { type AppliedNoise, describeChannel } from '../noise/channel.js';
import type { NoisyOptions, NoisyRows } from '../noisy-rows.js';
import { countCodes } from '../sorted-values.js';
import { type Outcomes, tally } from './cells.js';
import { type Comparison, compare, type Method, spanning } from './compare.js';
import { hull } from './intervals.js';
import { asRecorded, type Evidence, groupShares, overall } from './rates.js';
import { assumptionOf, readingsOf } from './readings.js';
import type { FairnessGap, GroupRates } from './result.js';
import { compareOverRanges } from './sensitivity.js';
import { findingOf, isWithin, summarise } from './verdicts.js';
import { estimateWarnings, reversalWarnings, usefulnessWarnings } from './warnings.js';

export interface IntervalOptions {
  /** Default: 0.95. */
  confidence?: number;
  /** `'hoeffding'` holds for any number of rows, and is some four times as wide. Default: `'normal'`. */
  interval?: 'normal' | 'hoeffding';
}

export interface AuditOptions extends IntervalOptions {
  /** A yes is the bad outcome, such as a refusal, so the group with more of them is worse off. Default: `false`. */
  adverse?: boolean;
}

export const INTERVAL_RULES: OptionRules<IntervalOptions> = {
  confidence: rule.confidence,
  interval: rule.oneOf('normal', 'hoeffding'),
};

export const AUDIT_RULES: OptionRules<AuditOptions> = { ...INTERVAL_RULES, adverse: rule.boolean };

/** The corrected gap of `outcomes`, with all that is needed to judge it. */
export function audit(
  rows: NoisyRows,
  outcomes: Outcomes,
  options: AuditOptions & Pick<NoisyOptions, 'labelNoise'> & { hasTruth: boolean; maxGap?: number },
): FairnessGap {
  const { measure, estimator, effectiveRows, weightsAreCounts } = rows;
  const { confidence = 0.95, interval = 'normal', adverse = false, hasTruth, maxGap = null } = options;
  if (interval === 'hoeffding' && (estimator === 'paper' || rows.probabilities)) {
    const subject = rows.probabilities ? 'An estimate from `groupProbabilities` can be' : 'The `estimator` "paper" is';
    throw new TheoremkitError('INVALID_OPTION', `${subject} biased, so it has no Hoeffding \`interval\`.`);
  }
  const method: Method = { measure, interval, confidence, effectiveRows };
  const cells = tally(rows, outcomes);
  const { readings, warnings } = readingsOf(rows, outcomes, cells, interval === 'hoeffding');
  const each = readings.map((reading) => compareOverRanges(reading, method));
  const comparison = spanning(each.map((one) => one.comparison));
  const [evidence] = readings;
  const recorded = asRecorded({ ...evidence, cells });
  const observed = compare(recorded, method);

  const labels = rows.groups.categories;
  const [shares, observedShares] = [evidence, recorded].map(groupShares);
  const sizes = countCodes(rows.groups);
  const groupsIn = ({ rates }: Comparison): GroupRates[] =>
    labels.map((group, g) => ({
      group,
      rows: sizes[g],
      share: shares[g].value,
      observedShare: observedShares[g].value,
      ...Object.fromEntries(
        RATES_OF[measure].map((name, r) => {
          const { value = null, interval = null } = rates[r][g] ?? {};
          return [name, { value, interval, observed: observed.rates[r][g]?.value ?? null }];
        }),
      ),
    }));
  const estimates = readings.map((reading, i) => ({
    correction: reading.correction,
    assumption: assumptionOf(reading),
    ...summarise(each[i].comparison, labels),
    groups: groupsIn(each[i].comparison),
  }));
  const ranges = each.flatMap(({ gaps, comparison: { gap } }): Interval[] =>
    gap ? [gaps ?? [gap.value, gap.value]] : [],
  );
  const isRange = comparison.gap && (ranges.length > 1 || each[0].gaps);

  const constant = outcomes.values.every((value) => value === outcomes.values[0]);
  const { accuracy, positiveRate, baseRate } = overall(evidence);
  return {
    finding: findingOf(comparison, each, labels, adverse),
    ...summarise(comparison, labels),
    maxGap,
    fair: maxGap === null ? null : isWithin(comparison, maxGap, constant || rows.probabilities !== null),
    reason: comparison.reason,
    observedGap: observed.gap?.value ?? null,
    estimates,
    sensitivity: isRange ? hull(ranges) : null,
    accuracy: hasTruth ? accuracy : null,
    baseRate: hasTruth ? baseRate : null,
    positiveRate: outcomes.kind === 'labels' ? positiveRate : overall(recorded).positiveRate,
    constant,
    groups: groupsIn(comparison),
    rows: rows.kept.length,
    excludedRows: rows.excludedRows,
    weighted: rows.weighted,
    outcome: outcomes.name,
    positive: outcomes.positive ?? null,
    ...noisesOf(rows, evidence, options.labelNoise !== undefined),
    settings: { measure, estimator, interval, confidence, weightsAreCounts, adverse },
    warnings: [
      ...new Set([
        ...rows.warnings,
        ...reversalWarnings(evidence),
        ...warnings,
        ...each.flatMap((one) => one.warnings),
        ...estimateWarnings(evidence, comparison, method),
        ...usefulnessWarnings(evidence, cells, hasTruth),
      ]),
    ],
  };
}

function noisesOf(
  rows: NoisyRows,
  { correction, channels }: Evidence,
  hasLabelNoise: boolean,
): { groupNoise: AppliedNoise; labelNoise: AppliedNoise | null } {
  const seen = correction === 'verified' ? rows.verified?.noise : undefined;
  return {
    groupNoise: rows.probabilities ? probabilityNoise(rows) : (seen?.group ?? describeChannel(channels.group)),
    labelNoise: hasLabelNoise ? (seen?.label ?? describeChannel(channels.label)) : null,
  };
}
