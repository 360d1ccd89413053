import type { Shift, UtilityShift } from '@theoremkit/behavior-geometry';
import type { Interval } from '@theoremkit/core';
import { formatCount, formatPercent, formatQuantity, plural } from '@theoremkit/core/internal/text';
import { intervalName, nameOf, span } from '../leaderboard/figures.js';
import type { Markup } from '../markup.js';
import { type PageOptions, section } from '../page.js';
import { intervalsForPage } from '../plot/intervals.js';
import { describeSource, eventName } from './rates.js';
import type { CouplingResult, ShiftResult } from './result.js';
import { type Summary, summaryToHtml, summaryToText } from './summary.js';
import { SHARES } from './units.js';

type Change = readonly [label: string, value: number, interval: Interval];

function describeChange([label, value, interval]: Change, confidence: number): string {
  return `${label} is ${SHARES.size(value)} points (${intervalName(confidence)} ${span(interval, SHARES.size)})`;
}

function describeTest({ pValue, method }: Pick<Shift, 'pValue' | 'method'>): string {
  const p = pValue < 0.001 ? 'p < 0.001' : `p = ${Number(pValue.toPrecision(2))}`;
  return `${p} by ${method === 'exact' ? "McNemar's exact test" : 'a sign-flip test'}`;
}

function changesSection(changes: readonly Change[], confidence: number): Markup {
  const plot = intervalsForPage({
    description: 'The difference, with its interval',
    axis: { label: 'Points', format: (value) => String(Number((100 * value).toPrecision(10))) },
    guide: { value: 0, label: 'no difference' },
    rows: changes.map(([label, value, interval]) => ({ label, marks: [{ value, interval }] })),
  });
  return section('The difference', `A line is a ${intervalName(confidence)}.`, plot);
}

/** Only a share can be set against a rate. A grade's fall of 1 is not 100 points. */
function isShare({ before, after }: UtilityShift): boolean {
  return Math.min(before, after) >= 0 && Math.max(before, after) <= 1;
}

function changesOf({ shift, interval, utility }: ShiftResult): Change[] {
  const asymmetry: Change[] =
    utility && isShare(utility) ? [['The asymmetry', utility.asymmetry, utility.asymmetryInterval]] : [];
  return [['The shift', shift, interval], ...asymmetry];
}

function describeUtility({ before, after, retention, retentionInterval }: UtilityShift): string {
  const bounds = retentionInterval ? ` (${span(retentionInterval, formatPercent)})` : '';
  const kept = retention === null ? '' : `, so ${formatPercent(retention)} is retained${bounds}`;
  return `Utility goes from ${formatQuantity(before)} to ${formatQuantity(after)}${kept}.`;
}

function summariseShift(result: ShiftResult): Summary {
  const { before, after, direction, items, fell, rose, utility, confidence, warnings } = result;
  const [from, to] = [before, after].map(({ rate, condition }) => `${formatPercent(rate)} under ${nameOf(condition)}`);
  const rate = `rate of ${eventName(result)}`;
  const [shift, asymmetry] = changesOf(result).map((change) => describeChange(change, confidence));
  return {
    title: 'Paired shift',
    answer: direction
      ? `The ${rate} ${direction === 'up' ? 'rises' : 'falls'} from ${from} to ${to}.`
      : `Too close to call: the ${rate} is ${from} and ${to}.`,
    evidence: [
      `${shift}, with ${describeTest(result)}. Of ${plural(items, 'item')}, ${formatCount(rose)} rose and ${formatCount(fell)} fell.`,
      utility !== null &&
        `${describeUtility(utility)} ${asymmetry ? `${asymmetry}: the rise in the rate, less the fall in utility.` : 'For the asymmetry, scale it to run from 0 to 1.'}`,
      describeSource(result),
    ],
    tables: [],
    warnings,
  };
}

const COUPLING_ANSWERS = {
  up: "The explanations describe the model's own behaviour better than the training target's.",
  down: "The explanations describe the training target's behaviour better than the model's own.",
  none: "Too close to call: the explanations are not shown to fit the model's own behaviour or the training target's better.",
};

function summariseCoupling(result: CouplingResult): Summary {
  const { coupling, interval, selfAccuracy, targetAccuracy, agreement, direction, items, confidence, warnings } =
    result;
  return {
    title: 'Coupling',
    answer: COUPLING_ANSWERS[direction ?? 'none'],
    evidence: [
      `They match its own on ${formatPercent(selfAccuracy)} of ${plural(items, 'item')}, and the target's on ${formatPercent(targetAccuracy)}. The two behaviours agree on ${formatPercent(agreement)}.`,
      `${describeChange(['The coupling', coupling, interval], confidence)}, with ${describeTest(result)}.`,
      describeSource(result),
    ],
    tables: [],
    warnings,
  };
}

/** How a rate changed between two conditions, for a terminal. */
export function shiftResultToText(result: ShiftResult): string {
  return summaryToText(summariseShift(result));
}

/** A self-contained page that plots the shift with its interval. */
export function shiftResultToHtml(result: ShiftResult, options: PageOptions = {}): string {
  return summaryToHtml(summariseShift(result), changesSection(changesOf(result), result.confidence), options);
}

/** Whose behaviour the explanations describe better, for a terminal. */
export function couplingResultToText(result: CouplingResult): string {
  return summaryToText(summariseCoupling(result));
}

/** A self-contained page that plots the coupling with its interval. */
export function couplingResultToHtml(result: CouplingResult, options: PageOptions = {}): string {
  const { coupling, interval, confidence } = result;
  return summaryToHtml(
    summariseCoupling(result),
    changesSection([['The coupling', coupling, interval]], confidence),
    options,
  );
}
