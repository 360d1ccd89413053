import type { Shift, UtilityShift } from '@theoremkit/behavior-geometry';
import type { Interval } from '@theoremkit/core';
import { formatCount, formatPercent, formatQuantity, plural } from '@theoremkit/core/internal/text';
import { intervalName, listNames, nameOf, shortNameOf, span } from '../leaderboard/figures.js';
import type { Markup } from '../markup.js';
import { type PageOptions, section } from '../page.js';
import { intervalsForPage } from '../plot/intervals.js';
import { describeSource, eventName } from './rates.js';
import type { CouplingResult, ShiftResult } from './result.js';
import { type Summary, summaryToHtml, summaryToText } from './summary.js';
import { groupName, SHARES } from './units.js';

const MOST_DRAWN = 100;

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

function changesOf({ shift, interval, utility }: ShiftResult): Change[] {
  const asymmetry: Change[] = utility?.asymmetryInterval
    ? [['The asymmetry', utility.asymmetry as number, utility.asymmetryInterval]]
    : [];
  return [['The shift', shift, interval], ...asymmetry];
}

/** If the average hides some model's clear shift. */
function describeModels(result: ShiftResult): string | false {
  const { models, direction, before, after } = result;
  if (models.every((own) => own.direction === null || own.direction === direction)) return false;
  const moves = Object.entries({ up: 'rises', down: 'falls' }).flatMap(([way, verb]) => {
    const names = models.filter((own) => own.direction === way).map(({ model }) => model ?? groupName(model));
    return names.length > 0 ? [`${verb} for ${listNames(names, 'and')}`] : [];
  });
  return `From ${nameOf(before.condition)} to ${nameOf(after.condition)}, the rate of ${eventName(result)} ${moves.join(', and ')}.`;
}

function modelsTable({ models, before, after, confidence }: ShiftResult): string[][] {
  return [
    ['Model', nameOf(before.condition), nameOf(after.condition), 'Shift', `${intervalName(confidence)}s, all at once`],
    ...models.map((own) => [
      groupName(own.model),
      formatPercent(own.before),
      formatPercent(own.after),
      SHARES.size(own.shift),
      span(own.interval, SHARES.size),
    ]),
  ];
}

function describeUtility({ before, after, retention, retentionInterval }: UtilityShift): string {
  const bounds = retentionInterval ? ` (${span(retentionInterval, formatPercent)})` : '';
  const kept = retention === null ? '' : `, so ${formatPercent(retention)} is retained${bounds}`;
  return `Utility goes from ${formatQuantity(before)} to ${formatQuantity(after)}${kept}.`;
}

function summariseShift(result: ShiftResult): Summary {
  const { before, after, direction, items, fell, rose, utility, models, confidence, warnings } = result;
  const [from, to] = [before, after].map(({ rate, condition }) => `${formatPercent(rate)} under ${nameOf(condition)}`);
  const rate = `rate of ${eventName(result)}`;
  const [shift, asymmetry] = changesOf(result).map((change) => describeChange(change, confidence));
  const over = models.length > 0 ? `, averaged over ${plural(models.length, 'model')}` : '';
  const pooled = direction
    ? `The ${rate} ${direction === 'up' ? 'rises' : 'falls'} from ${from} to ${to}${over}.`
    : `Too close to call: the ${rate} is ${from} and ${to}${over}.`;
  const apart = describeModels(result);
  return {
    title: 'Paired shift',
    answer: apart || pooled,
    evidence: [
      apart && `The average of the ${plural(models.length, 'model')} hides that: it is ${from} and ${to}.`,
      `${shift}, with ${describeTest(result)}. Of ${plural(items, 'item')}, ${formatCount(rose)} rose and ${formatCount(fell)} fell.`,
      utility !== null &&
        `${describeUtility(utility)} ${asymmetry ? `${asymmetry}: the rise in the rate, less the fall in utility.` : utility.asymmetryReason}`,
      describeSource(result),
    ],
    tables: models.length > 0 ? [modelsTable(result)] : [],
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
  const models = result.models
    .slice(0, MOST_DRAWN)
    .map(
      ({ model, shift, interval }): Change => [model === null ? groupName(model) : shortNameOf(model), shift, interval],
    );
  return summaryToHtml(
    summariseShift(result),
    changesSection([...changesOf(result), ...models], result.confidence),
    options,
  );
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
