import { formatCount, formatPercent, labelToText, plural, printable, sum } from '@theoremkit/core/internal';
import type { AppliedNoise, FairnessGap, Measure, RateName, RobustFit } from '@theoremkit/jrf-fairness';

/** What `fairnessGap` returns, and optionally how it stands against a limit. */
export interface NoisyGapResult extends FairnessGap {
  /** The rows that a filter removed beforehand. */
  readonly filteredRows?: number;
  readonly maxGap?: number | null;
  /** Whether the whole interval is within `maxGap` or above it; `null` if neither, or if there is no limit. */
  readonly fair?: boolean | null;
}

/** What `fitRobust` returns, and optionally an audit of the model on other rows. */
export interface RobustFitResult extends RobustFit {
  readonly filteredRows?: number;
  readonly test?: FairnessGap | null;
}

export const MEASURE_NAMES: Record<Measure, string> = {
  demographicParity: 'Demographic parity',
  equalOpportunity: 'Equal opportunity',
  equalizedOdds: 'Equalised odds',
};

export const RATE_NAMES: Record<RateName, string> = {
  selectionRate: 'Selection rate',
  truePositiveRate: 'True-positive rate',
  falsePositiveRate: 'False-positive rate',
};

/** The rates that the result compares. */
export function ratesIn({ groups }: FairnessGap): RateName[] {
  return (Object.keys(RATE_NAMES) as RateName[]).filter((name) => groups[0][name]);
}

export function formatGap(gap: number | null): string {
  return gap === null ? 'undefined' : gap.toFixed(3);
}

export function intervalName({ settings }: FairnessGap): string {
  const kind = settings.interval === 'hoeffding' ? 'Hoeffding interval' : 'interval';
  return `${Number((100 * settings.confidence).toPrecision(10))}% ${kind}`;
}

export function formatInterval(interval: readonly number[] | null, format: (end: number) => string): string {
  return interval ? interval.map(format).join(' to ') : 'none';
}

export function noisesIn({ groupNoise, labelNoise }: FairnessGap): AppliedNoise[] {
  return labelNoise ? [groupNoise, labelNoise] : [groupNoise];
}

export function describeNoise(result: FairnessGap): string {
  const parts = noisesIn(result).map(({ column, labels, matrix, verifiedRows }) => {
    const flips = matrix.map((row, i) => formatPercent(1 - row[i]));
    const rates = flips.every((flip) => flip === flips[0])
      ? flips[0]
      : flips.map((flip, i) => `${flip} of ${labelToText(labels[i])}`).join(', ');
    const basis = verifiedRows ? `, going by ${plural(sum(verifiedRows), 'verified row')}` : '';
    return `in ${printable(column)}, ${rates}${basis}`;
  });
  return `Wrong records: ${parts.join('; ')}.`;
}

/** A header, and a row for each group. */
export function rateTable(result: FairnessGap, name: RateName): string[][] {
  const percent = (rate: number | null = null): string => (rate === null ? 'undefined' : formatPercent(rate));
  return [
    [printable(result.groupNoise.column), 'Rows', 'True share', 'As recorded', 'Corrected', intervalName(result)],
    ...result.groups.map(({ group, rows, share, [name]: rate }) => [
      labelToText(group),
      formatCount(rows),
      formatPercent(share),
      percent(rate?.observed),
      percent(rate?.value),
      formatInterval(rate?.interval ?? null, formatPercent),
    ]),
  ];
}

/** The gap, never without the accuracy and positive rate that say whether it means anything. */
export function describeGap(result: FairnessGap): string[] {
  const { gap, interval, observedGap, widest, sensitivity, accuracy, positiveRate, settings } = result;
  const rate = widest && ratesIn(result).length > 1 ? ` in the ${RATE_NAMES[widest.rate].toLowerCase()}` : '';
  const where = widest && gap ? `, ${labelToText(widest.highest)} above ${labelToText(widest.lowest)}${rate}` : '';
  const subject = settings.estimator === 'paper' ? 'Gap by the published formula' : 'Corrected gap';
  return [
    gap === null
      ? `The gap is undefined. ${result.reason}`
      : `${subject} ${formatGap(gap)} (${intervalName(result)} ${formatInterval(interval, formatGap)})${where}. As recorded, ${formatGap(observedGap)}.`,
    ...(sensitivity
      ? [`Over the range of flip rates it is ${formatInterval(sensitivity, formatGap)}, which the interval allows for.`]
      : []),
    `Positive rate ${formatPercent(positiveRate)}; ${accuracy === null ? 'no accuracy without a truth column' : `accuracy ${formatPercent(accuracy)}`}.`,
  ];
}

export function describeCheck({ maxGap = null, fair = null }: NoisyGapResult): string[] {
  if (maxGap === null) return [];
  if (fair === null) return [`Undecided: these rows cannot tell whether the gap is within the limit of ${maxGap}.`];
  return [
    `${fair ? 'Passed: the whole interval is within' : 'Failed: the whole interval is above'} the limit of ${maxGap}.`,
  ];
}

export function describeGoal({ gap, feasible, settings, accuracy, positiveRate }: RobustFit): string {
  const { maxGap, lambda, posterior, estimator } = settings;
  const weights = posterior ? ' by posterior weights' : estimator === 'paper' ? ' by the published formula' : '';
  const goal = maxGap === null ? `at a price of ${lambda}` : `${feasible ? 'within' : 'ABOVE'} the limit of ${maxGap}`;
  // A near miss must not be rounded to the limit itself.
  const reached = feasible === false ? gap.toPrecision(4) : gap.toFixed(4);
  return `Trained to a gap of ${reached}${weights}, ${goal}, with accuracy ${formatPercent(accuracy)} and a positive rate of ${formatPercent(positiveRate)}.`;
}

export const TRAINING_CAVEAT =
  'The model has seen the noise in these rows, so its true gap is likely larger. Audit it on others.';
