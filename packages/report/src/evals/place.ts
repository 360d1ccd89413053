import { formatCount, plural } from '@theoremkit/core/internal/text';
import { decimals, NONE, nameOf } from '../leaderboard/figures.js';
import type { PageOptions } from '../page.js';
import { GREY, PALETTE } from '../plot/colours.js';
import { mapSection, pointOf } from './map-plot.js';
import { describeNearest } from './nearest.js';
import type { PlaceResult } from './result.js';
import { type Summary, summaryToHtml, summaryToText } from './summary.js';

const MOST_LABELLED = 20;

function summarise({ placed, known, warnings }: PlaceResult): Summary {
  const [{ items, neighbors }] = placed;
  const more = placed.length > 1 ? ` The table has all ${plural(placed.length, 'new model')}.` : '';
  const table =
    placed.length === 1
      ? [['Nearest', 'Distance'], ...neighbors.map((other) => [nameOf(other.model), decimals(other.distance, 3)])]
      : [
          ['Model', 'Nearest', 'On items', 'Distance', 'Axis 1', 'Axis 2'],
          ...placed.map(({ model, items: own, neighbors: [other], coordinates }) => [
            nameOf(model),
            nameOf(other.model),
            formatCount(own),
            decimals(other.distance, 3),
            ...[0, 1].map((k) => (coordinates ? decimals(coordinates[k] ?? 0, 3) : NONE)),
          ]),
        ];
  return {
    title: 'New models on the map',
    answer: `On its ${plural(items, 'item')}, ${describeNearest(placed[0])}.${more}`,
    evidence: [
      `The map has ${plural(known.length, 'model')}. For scores of 0 or 1, a distance squared is the share of items on which two disagree.`,
    ],
    tables: [table],
    warnings,
  };
}

/** The known models that are most like each new one, for a terminal. */
export function placeResultToText(result: PlaceResult): string {
  return summaryToText(summarise(result));
}

/** A self-contained page that plots the new models among the known ones. */
export function placeResultToHtml(result: PlaceResult, options: PageOptions = {}): string {
  const { placed, known } = result;
  const points = placed.flatMap(({ model, coordinates }) =>
    coordinates ? [pointOf({ model, coordinates }, placed.length <= MOST_LABELLED)] : [],
  );
  const plot = mapSection(
    [
      { kind: 'dots', name: 'known', colour: GREY, opacity: 0.7, points: known.map((place) => pointOf(place)) },
      { kind: 'dots', name: 'new', colour: PALETTE[5], points },
    ],
    'The distances below use all dimensions.',
  );
  return summaryToHtml(summarise(result), points.length > 0 && plot, options);
}
