import type { GroupRates, PositionRates, TransferTable, WorstOfK } from '@theoremkit/behavior-geometry';
import { formatCount, formatPercent, plural } from '@theoremkit/core/internal/text';
import { decimals, intervalName, nameOf, shortNameOf, span } from '../leaderboard/figures.js';
import type { Content } from '../markup.js';
import type { PageOptions } from '../page.js';
import { describeSource, describeWorst, eventName, markOf, rateCells, ratesSection } from './rates.js';
import type { FailuresResult } from './result.js';
import { type Summary, summaryToHtml, summaryToText } from './summary.js';
import { groupName, percentOrNone, SHARES } from './units.js';

/** A wider table of sources and targets is listed cell by cell. */
const MOST_SOURCE_COLUMNS = 8;

type Analysis = Omit<Summary, 'warnings'> & { readonly plot: () => Content };

function byGroup(result: GroupRates): Analysis {
  const { groups, worst, pooled, prior, confidence } = result;
  const lowest = groups[groups.length - 1];
  const [answer, bounds] = describeWorst(worst, result, 'group', { lowest: lowest.rate });
  const shrinking = prior
    ? 'A shrunken rate allows for how few items its group has.'
    : 'The groups vary no more than chance would make them, so all shrink to that.';
  return {
    title: 'Rates by group',
    answer,
    evidence: [
      bounds,
      `The rate over ${plural(groups.length, 'group')} is ${formatPercent(pooled)}, and the lowest seen is ${formatPercent(lowest.rate)}, for ${groupName(lowest.group)}. ${shrinking}`,
    ],
    tables: [
      [
        ['Group', 'Items', 'Rate', intervalName(confidence), 'Shrunken'],
        ...groups.map((own) => [groupName(own.group), ...rateCells(own), formatPercent(own.shrunken)]),
      ],
    ],
    plot: () =>
      ratesSection('Rates by group', `Each line is a ${intervalName(confidence)} for its own group.`, result, {
        series: ['Rate', 'Shrunken'],
        guide: { value: pooled, label: 'overall' },
        rows: groups.map((own) => ({ label: groupName(own.group), marks: [markOf(own), { value: own.shrunken }] })),
      }),
  };
}

function byPosition(result: PositionRates): Analysis {
  const { positions, worst, pooled, auroc, confidence } = result;
  const lowest = positions.reduce((a, b) => (b.rate < a.rate ? b : a));
  const [answer, bounds] = describeWorst(worst, result, 'position', { lowest: lowest.rate });
  return {
    title: 'Rates by position',
    answer,
    evidence: [
      bounds,
      `The rate over ${plural(positions.length, 'position')} is ${formatPercent(pooled)}, and the lowest seen is ${formatPercent(lowest.rate)}, for ${nameOf(lowest.position)}. The intervals hold for all of them at once.`,
      auroc !== null && `The predictor's area under the ROC curve is ${decimals(auroc, 3)}, where 0.5 is chance.`,
    ],
    tables: [
      [
        ['Position', 'Items', 'Rate', intervalName(confidence)],
        ...positions.map((own) => [nameOf(own.position), ...rateCells(own)]),
      ],
    ],
    plot: () =>
      ratesSection('Rates by position', 'The lines hold for all positions at once.', result, {
        guide: { value: pooled, label: 'overall' },
        rows: positions.map((own) => ({ label: nameOf(own.position), marks: [markOf(own)] })),
      }),
  };
}

function describeTransfer(result: TransferTable): string {
  const { familyGap: gap } = result;
  const rate = `rate of ${eventName(result)}`;
  if (!gap) return `Families cannot be compared here, but each source and target has its ${rate}.`;
  if (gap.interval && gap.interval[0] > 0) return `The ${rate} is higher within families than across them.`;
  if (gap.interval && gap.interval[1] < 0) return `The ${rate} is lower within families than across them.`;
  return `Too close to call: the ${rate} is not shown to differ within families and across them.`;
}

function bySource(result: TransferTable): Analysis {
  const { sources, targets, cells, familyGap: gap, confidence } = result;
  const listed = cells.flatMap((row, i) =>
    row.flatMap((cell, j) =>
      cell ? [{ label: `${shortNameOf(sources[i])} → ${shortNameOf(targets[j])}`, cell }] : [],
    ),
  );
  const table =
    sources.length > MOST_SOURCE_COLUMNS
      ? [
          ['Source → target', 'Items', 'Rate', intervalName(confidence)],
          ...listed.map(({ label, cell }) => [label, ...rateCells(cell)]),
        ]
      : [
          ['Target, by source', ...sources.map(shortNameOf)],
          ...targets.map((target, j) => [nameOf(target), ...cells.map((row) => percentOrNone(row[j]?.rate ?? null))]),
        ];
  const bounds = gap?.interval ? ` (${intervalName(confidence)} ${span(gap.interval, SHARES.size)})` : '';
  return {
    title: 'Transfer',
    answer: describeTransfer(result),
    evidence: [
      gap !== null &&
        `It is ${formatPercent(gap.within)} within and ${formatPercent(gap.across)} across: a difference of ${SHARES.size(gap.difference)} points${bounds}, over ${plural(gap.families, 'target family', 'target families')}.`,
    ],
    tables: [table],
    plot: () =>
      ratesSection('Rates by source and target', `Each line is a ${intervalName(confidence)}.`, result, {
        rows: listed.map(({ label, cell }) => ({ label, marks: [markOf(cell)] })),
      }),
  };
}

function describeAttempts(result: WorstOfK): string {
  const { settings } = result;
  const k = settings[0].rates.findLast((_, at) => settings.some(({ rates }) => rates[at].any !== null))?.k;
  if (k === undefined) return `No item has ${settings[0].rates[0].k} attempts.`;
  const range = (key: 'any' | 'all'): string => {
    const shares = settings.flatMap(({ rates }) => rates.find((own) => own.k === k)?.[key] ?? []).sort((a, b) => a - b);
    return [...new Set([shares[0], shares[shares.length - 1]].map(formatPercent))].join(' to ');
  };
  // Not "depending on" them: the spread may be chance.
  const atK = settings.flatMap(({ rates }) => rates.filter((own) => own.k === k));
  const counted = atK.filter(({ items }) => items > 0).length;
  const where =
    settings.length > 1
      ? `, ${counted < settings.length ? `in ${formatCount(counted)} of` : 'across'} ${plural(settings.length, 'setting')} of model or condition`
      : '';
  const short = atK.reduce((total, { excludedItems }) => total + excludedItems, 0);
  const without = short > 0 ? ` That leaves out ${plural(short, 'item')} with fewer attempts.` : '';
  if (k === 1) return `The rate of ${eventName(result)} is ${range('any')}${where}.`;
  return `In ${k} attempts, ${range('any')} of items have ${eventName(result)} at least once, and ${range('all')} every time${where}.${without}`;
}

function byAttempts(result: WorstOfK): Analysis {
  const { settings, worst, anySetting, confidence } = result;
  const lines = settings.flatMap(({ setting, rates }) =>
    rates.map((own) => ({ ...own, label: `${settings.length > 1 ? `${groupName(setting)}, ` : ''}k = ${own.k}` })),
  );
  const name = intervalName(confidence);
  return {
    title: 'Repeated attempts',
    answer: describeAttempts(result),
    evidence: [
      worst !== null && describeWorst(worst, result, 'setting', { when: ' in one attempt' }).join(' '),
      anySetting !== null &&
        `With one attempt in each setting, ${formatPercent(anySetting.rate)} of items have it in some setting (${name} ${span(anySetting.interval, formatPercent)}). That is no one setting's rate.`,
    ],
    tables: [
      [
        ['Attempts', 'Items', 'At least once', name, 'Every time', name],
        ...lines.map(({ label, items, any, anyInterval, all, allInterval }) => [
          label,
          formatCount(items),
          percentOrNone(any),
          span(anyInterval, formatPercent),
          percentOrNone(all),
          span(allInterval, formatPercent),
        ]),
      ],
    ],
    plot: () =>
      ratesSection('Rates in k attempts', `Each line is a ${name}.`, result, {
        series: ['At least once', 'Every time'],
        rows: lines.map((own) => ({
          label: own.label,
          marks: (['any', 'all'] as const).map((key) => {
            const value = own[key];
            return value === null ? 'too few attempts' : { value, interval: own[`${key}Interval`] ?? undefined };
          }),
        })),
      }),
  };
}

function analyse(result: FailuresResult): Analysis {
  if ('groups' in result) return byGroup(result);
  if ('positions' in result) return byPosition(result);
  return 'cells' in result ? bySource(result) : byAttempts(result);
}

function summarise(analysis: Analysis, result: FailuresResult): Summary {
  return { ...analysis, evidence: [...analysis.evidence, describeSource(result)], warnings: result.warnings };
}

/** Rates by group, position, source or number of attempts, for a terminal. */
export function failuresResultToText(result: FailuresResult): string {
  return summaryToText(summarise(analyse(result), result));
}

/** A self-contained page that plots those rates with their intervals. */
export function failuresResultToHtml(result: FailuresResult, options: PageOptions = {}): string {
  const analysis = analyse(result);
  return summaryToHtml(summarise(analysis, result), analysis.plot(), options);
}
