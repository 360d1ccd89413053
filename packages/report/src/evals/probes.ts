import type { Accuracy } from '@theoremkit/behavior-geometry';
import { formatCount, formatPercent, plural } from '@theoremkit/core/internal/text';
import { describeRows } from '../describe-rows.js';
import { decimals, intervalName, NONE, nameOf } from '../leaderboard/figures.js';
import { markup } from '../markup.js';
import { type PageOptions, scrolling, section } from '../page.js';
import { drawChart, type Series } from '../plot/chart.js';
import { GREY, PALETTE } from '../plot/colours.js';
import type { ProbesResult } from './result.js';
import { type Summary, summaryToHtml, summaryToText } from './summary.js';
import { percentOrNone, unitsOf } from './units.js';

const LINE_WIDTH = 110;

function summarise(result: ProbesResult): Summary {
  const { probes, items, models, method, confidence, validation, warnings } = result;
  const { error, halfWidth, frontier, noProbeError, curve, detection, byFamily } = validation;
  const { size, score, unit, scale } = unitsOf(result.range);
  const holdsForAny = method === 'stratified' || method === 'sample';
  const margin = (accuracy: Accuracy): string => (accuracy.halfWidth === null ? NONE : `±${size(accuracy.halfWidth)}`);
  const row = (name: string, cell: (accuracy: Accuracy) => string): string[] => [
    name,
    cell(validation),
    cell(frontier),
  ];
  const area = (value: number | null): string => decimals(value);
  const whose = holdsForAny ? 'a new model' : 'a model like the known ones';
  const futility =
    noProbeError <= error && error > 0
      ? ` For one like the known models, guessing their median does as well or better: it errs by ${size(noProbeError)}${unit}.`
      : '';
  return {
    title: 'Probes',
    answer: `Run ${whose} on ${probes.length === 1 ? 'this 1' : `these ${formatCount(probes.length)}`} of the ${plural(items, 'item')} to estimate its full score, with an average error of ${size(error)}${unit}${scale}.${futility}`,
    evidence: [
      halfWidth !== null &&
        `Its ${intervalName(confidence)} will be about ${margin(validation)}${unit}, and ${holdsForAny ? 'holds for any model that is scored the same way, even one that beats all known ones' : 'fails for one that beats them all'}.`,
      `Measured on ${plural(models, 'known model')} in ${describeRows(result, 'left out')}, holding out ${byFamily ? 'whole families' : 'models'} in turn.${futility ? '' : ` Guessing their median errs by ${size(noProbeError)}${unit}.`}`,
      detection !== null &&
        `${formatPercent(detection.prevalence)} of them score above ${score(detection.threshold)}. Finding those has an area under the precision-recall curve of ${area(detection.auprc)}, against the plain mean's ${area(detection.sampleMeanAuprc)}.`,
    ],
    tables: [
      [
        ['A new model that is', 'like the known', 'better than all'],
        row(`Average error (${method})`, (own) => size(own.error)),
        row('  with the plain mean of random items', (own) => size(own.sampleMeanError)),
        ...(method === 'chosen' ? [] : [row('  with the method "chosen"', (own) => size(own.chosenError))]),
        row('Estimate less truth', (own) => size(own.bias)),
        row('Interval', margin),
        row('Intervals that held', (own) => percentOrNone(own.coverage)),
      ],
      [
        ['Probes', ...curve.map(({ count }) => formatCount(count))],
        ['Average error', ...curve.map((point) => size(point.error))],
        ['Interval', ...curve.map(margin)],
      ],
    ],
    warnings,
  };
}

/** Commas cannot part names that have them, such as prompts. */
function needsLines({ probes }: ProbesResult): boolean {
  return probes.some((probe) => String(probe).includes(','));
}

/** The probes, and how well they did on held-out models, for a terminal. */
export function probesResultToText(result: ProbesResult): string {
  const lines: string[] = [];
  const isOneToALine = needsLines(result);
  for (const name of result.probes.map(nameOf)) {
    const last = lines.length - 1;
    if (!isOneToALine && last >= 0 && lines[last].length + name.length < LINE_WIDTH) lines[last] += `, ${name}`;
    else lines.push(`  ${name}`);
  }
  const summary = summarise(result);
  return summaryToText({ ...summary, answer: `${summary.answer}\n\n${lines.join(isOneToALine ? '\n' : ',\n')}\n` });
}

/** A self-contained page that plots the error against the number of probes, and estimates against true scores. */
export function probesResultToHtml(result: ProbesResult, options: PageOptions = {}): string {
  const { method, probes, validation } = result;
  const { format } = unitsOf(result.range);
  const lineOf = (name: string, key: 'error' | 'sampleMeanError' | 'chosenError', colour: string): Series[] => {
    const points = validation.curve.map((point) => ({ x: point.count, y: point[key] }));
    return [
      { kind: 'line', name, colour, points },
      { kind: 'dots', colour, points },
    ];
  };
  const errors = drawChart({
    description: 'The average error against the number of probes',
    x: { label: 'Probes', include: [0] },
    y: { label: 'Average error', include: [0], format },
    series: [
      ...lineOf('plain mean of random items', 'sampleMeanError', GREY),
      ...(method === 'chosen' ? [] : lineOf('chosen, only for models like the known ones', 'chosenError', PALETTE[1])),
      ...lineOf(method, 'error', PALETTE[0]),
    ],
    guides: [{ axis: 'x', value: probes.length, label: plural(probes.length, 'probe') }],
  });
  const points = validation.heldOut.map(({ score, estimate }) => ({ x: score, y: estimate }));
  const ends = points
    .map(({ x }) => x)
    .sort((a, b) => a - b)
    .filter((_, k) => k === 0 || k === points.length - 1);
  const estimates = drawChart({
    description: "Each held-out model's estimate against its true score",
    x: { label: 'Score on all items', format },
    y: { label: 'Estimate', format },
    series: [
      { kind: 'line', colour: GREY, points: ends.map((x) => ({ x, y: x })) },
      { kind: 'dots', colour: PALETTE[0], opacity: 0.5, points },
    ],
  });
  return summaryToHtml(
    summarise(result),
    [
      section(
        'The probes',
        'Score them as the known models were scored.',
        needsLines(result)
          ? markup`<ul>${probes.map((probe) => markup`<li>${nameOf(probe)}</li>`)}</ul>`
          : markup`<p class="chosen">${probes.map(nameOf).join(', ')}</p>`,
      ),
      section('Error against the number of probes', 'On held-out models.', scrolling(errors)),
      section('Estimates of held-out models', 'On the line, an estimate is right.', scrolling(estimates)),
    ],
    options,
  );
}
