import { labelToText } from '@theoremkit/core/internal';
import type { FairnessGap, RateName } from '@theoremkit/jrf-fairness';
import type { Markup } from '../markup.js';
import { drawIntervals, type Mark } from '../plot/intervals.js';
import { percentTick } from '../plot/scale.js';
import { intervalName, RATE_NAMES } from './result.js';

/** Each group's rate as recorded, against the same once corrected. */
export function drawRates(result: FairnessGap, name: RateName): Markup {
  return drawIntervals({
    description: `${RATE_NAMES[name]} of each group, corrected and as recorded`,
    axis: { label: RATE_NAMES[name], include: [0], format: percentTick },
    series: seriesOf(result),
    rows: result.groups.map(({ group, [name]: rate }) => ({
      label: labelToText(group),
      marks: [markOf(rate?.value, rate?.interval), markOf(rate?.observed)],
    })),
  });
}

/** The gap of each audit, against the limit if there is one. */
export function drawGaps(
  audits: readonly (readonly [label: string, result: FairnessGap])[],
  limit?: number | null,
): Markup {
  return drawIntervals({
    description: 'The gap, corrected and as recorded',
    axis: { label: 'Highest rate minus lowest', include: [0] },
    series: seriesOf(audits[0][1]),
    guide: typeof limit === 'number' ? { value: limit, label: 'limit' } : undefined,
    rows: audits.map(([label, { gap, interval, observedGap }]) => ({
      label,
      marks: [markOf(gap, interval), markOf(observedGap)],
    })),
  });
}

function seriesOf(result: FairnessGap): string[] {
  return [`Corrected, with its ${intervalName(result)}`, 'As recorded'];
}

function markOf(value: number | null = null, interval?: Mark['interval'] | null): Mark | string {
  return value === null ? 'undefined' : { value, interval: interval ?? undefined };
}
