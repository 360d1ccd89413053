import type { Label } from '@theoremkit/core';
import { sum } from '@theoremkit/core/internal/numeric';
import { formatCount, formatPercent, formatQuantity, plural } from '@theoremkit/core/internal/text';
import { describeRows } from '../describe-rows.js';
import { decimals, listNames, NONE, nameOf } from '../leaderboard/figures.js';
import type { PageOptions } from '../page.js';
import type { Series } from '../plot/chart.js';
import { GREY, INK, PALETTE } from '../plot/colours.js';
import { mapSection, pointOf } from './map-plot.js';
import { describeNearest } from './nearest.js';
import type { MapResult } from './result.js';
import { type Summary, summaryToHtml, summaryToText } from './summary.js';

const MOST_LABELLED = 20;
const COLOURED_FAMILIES = 6;

function shareOf({ eigenvalues, total }: MapResult, axes: number): string {
  return formatPercent(total > 0 ? sum(eigenvalues.slice(0, axes)) / total : 1);
}

function summarise(result: MapResult): Summary {
  const { models, items, eigenvalues, positions, cover, nearest, warnings } = result;
  const whole = `${plural(models, 'model')} on ${plural(items, 'item')}`;
  const further =
    eigenvalues.length > 2 ? `, and ${eigenvalues.length} axes ${shareOf(result, eigenvalues.length)}` : '';
  const overview =
    eigenvalues.length === 0
      ? `All ${whole} have the same results.`
      : `${eigenvalues.length > 1 ? 'Two axes show' : 'One axis shows'} ${shareOf(result, 2)} of the differences among ${whole}${further}.`;
  const answers = [
    nearest?.neighbors.length && `${describeNearest(nearest)}.`,
    cover && `Every model is within a distance of ${decimals(cover.radius, 3)} of ${listNames(cover.models, 'or')}.`,
    cover?.lowerBound && `No choice of ${cover.models.length} gets below ${decimals(cover.lowerBound, 3)}.`,
  ].filter((line) => typeof line === 'string');
  const [answer, ...rest] = [...answers, overview];
  const axes = eigenvalues.slice(0, 3).map((_, k) => `Axis ${k + 1}`);
  const tables = [
    nearest && [
      ['Nearest', 'Distance'],
      ...nearest.neighbors.map(({ model, distance }) => [nameOf(model), decimals(distance, 3)]),
    ],
    cover && [
      ['Cover', 'Stands for'],
      ...cover.models.map((model, k) => [nameOf(model), formatCount(cover.members[k].length)]),
    ],
  ].filter((table) => Array.isArray(table));
  const hasGaps = result.filled > 0;
  const places = positions
    .toSorted((a, b) => (b.score ?? 0) - (a.score ?? 0))
    .map(({ model, score, items: own, coordinates }) => [
      nameOf(model),
      score === null ? NONE : formatQuantity(score),
      ...(hasGaps ? [formatCount(own)] : []),
      ...axes.map((_, k) => decimals(coordinates[k], 3)),
    ]);
  return {
    title: 'Map of models',
    answer,
    evidence: [
      ...rest,
      `From ${describeRows(result, 'left out')}. For scores of 0 or 1, a distance squared is the share of items on which two models disagree.`,
    ],
    tables: tables.length > 0 ? tables : [[['Model', 'Score', ...(hasGaps ? ['On items'] : []), ...axes], ...places]],
    warnings,
  };
}

/** What the map shows, with any nearest models and cover, for a terminal. */
export function mapResultToText(result: MapResult): string {
  return summaryToText(summarise(result));
}

/** A self-contained page that plots the models, coloured by family. */
export function mapResultToHtml(result: MapResult, options: PageOptions = {}): string {
  const { positions, cover, nearest } = result;
  const sizes = new Map<Label | null, number>();
  for (const { family } of positions) if (family !== null) sizes.set(family, (sizes.get(family) ?? 0) + 1);
  const largest = [...sizes]
    .sort((a, b) => b[1] - a[1])
    .slice(0, COLOURED_FAMILIES)
    .map(([family]) => family);
  const dots = (
    keep: (place: MapResult['positions'][number]) => boolean,
    look: Partial<Series>,
    isLabelled = false,
  ): Series[] => {
    const points = positions.filter(keep).map((place) => pointOf(place, isLabelled));
    return points.length > 0 ? [{ kind: 'dots', ...look, points }] : [];
  };
  const named = new Set([
    ...(cover?.models.slice(0, MOST_LABELLED) ?? []),
    nearest?.model,
    nearest?.neighbors[0]?.model,
  ]);
  const areFew = positions.length <= MOST_LABELLED;
  const others = largest.length > 0 ? { name: 'other families', colour: GREY } : { colour: PALETTE[0] };
  const series = [
    ...dots(({ family }) => !largest.includes(family), { ...others, opacity: 0.7 }, areFew),
    ...largest.flatMap((own, k) =>
      dots(({ family }) => family === own, { name: nameOf(own as Label), colour: PALETTE[k], opacity: 0.8 }, areFew),
    ),
    ...dots(({ model }) => named.has(model), { colour: INK }, !areFew),
  ];
  const caution = shareOf(result, 2) !== formatPercent(1) ? ', so two dots can be further apart than they look' : '';
  const note = `These axes show ${shareOf(result, 2)} of the differences${caution}.`;
  return summaryToHtml(summarise(result), result.eigenvalues.length > 0 && mapSection(series, note), options);
}
