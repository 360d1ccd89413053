// Wording and plots that the analyses of failures share.

import type { EventSummary, Rate, WorstRate } from '@theoremkit/behavior-geometry';
import { formatCount, formatPercent, printable } from '@theoremkit/core/internal/text';
import { describeRows } from '../describe-rows.js';
import { intervalName, listNames, span } from '../leaderboard/figures.js';
import type { FilteredRows } from '../leaderboard/result.js';
import type { Markup } from '../markup.js';
import { section } from '../page.js';
import { type IntervalPlot, intervalsForPage, type Mark } from '../plot/intervals.js';
import { percentTick } from '../plot/scale.js';
import { groupName } from './units.js';

const MOST_DRAWN = 100;

export function eventName({ event }: Pick<EventSummary, 'event'>): string {
  return `"${printable(event)}"`;
}

/** The answer, and the bounds behind it. `place` is what has the rates, such as "position". */
export function describeWorst(
  worst: WorstRate,
  result: EventSummary,
  place: string,
  { lowest, when = '' }: { lowest?: number; when?: string },
): [answer: string, bounds: string] {
  const { at, rate, interval, contenders } = worst;
  const event = eventName(result) + when;
  const bounds = `${span(interval, formatPercent)}, with ${intervalName(result.confidence).replace('interval', 'confidence')}`;
  if (contenders.length === 1) {
    return [
      `The ${place} with the highest rate of ${event} is ${groupName(at)}: ${formatPercent(rate)}.`,
      `Its true rate is from ${bounds}.`,
    ];
  }
  if (lowest === rate) {
    return [
      `The rate of ${event} seen is ${formatPercent(rate)} for every ${place}.`,
      `The highest true rate is from ${bounds}.`,
    ];
  }
  return [
    `Too close to call: the ${place} with the highest rate of ${event} may be ${listNames(contenders.map(groupName), 'or', 3)}.`,
    `The highest seen is ${formatPercent(rate)}, for ${groupName(at)}. The highest true rate is from ${bounds}.`,
  ];
}

export function describeSource(result: Omit<EventSummary, 'event'> & FilteredRows): string {
  return `From ${describeRows(result, 'left out')}. Intervals count items, not attempts.`;
}

export function rateCells({ items, rate, interval }: Rate): string[] {
  return [formatCount(items), formatPercent(rate), span(interval, formatPercent)];
}

export function markOf({ rate, interval }: Pick<Rate, 'rate' | 'interval'>): Mark {
  return { value: rate, interval };
}

export function ratesSection(
  heading: string,
  note: string,
  result: EventSummary,
  plot: Omit<IntervalPlot, 'description' | 'axis'>,
): Markup {
  const axis = { label: `Rate of ${eventName(result)}`, include: [0], format: percentTick };
  const cut = plot.rows.length > MOST_DRAWN ? ` The first ${MOST_DRAWN} are drawn.` : '';
  return section(
    heading,
    note + cut,
    intervalsForPage({ ...plot, description: heading, axis, rows: plot.rows.slice(0, MOST_DRAWN) }),
  );
}
