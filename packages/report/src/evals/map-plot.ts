import type { Placement } from '@theoremkit/behavior-geometry';
import { shortNameOf } from '../leaderboard/figures.js';
import type { Markup } from '../markup.js';
import { scrolling, section } from '../page.js';
import { drawChart, type Point, type Series } from '../plot/chart.js';

export function pointOf({ model, coordinates: [x = 0, y = 0] }: Placement, isLabelled = false): Point {
  return { x, y, label: isLabelled ? shortNameOf(model) : undefined };
}

export function mapSection(series: readonly Series[], note: string): Markup {
  const xs = series.flatMap(({ points }) => points.map(({ x }) => x)).sort((a, b) => a - b);
  const width = xs[xs.length - 1] - xs[0];
  // Names stand to the right of their dots.
  const room = series.flatMap(({ points }) =>
    points.flatMap(({ x, label }) => (label ? [x + (width * label.length) / 100] : [])),
  );
  const chart = drawChart({
    description: 'The models on the first two axes of the map',
    x: { label: 'Axis 1', include: room },
    y: { label: 'Axis 2' },
    series,
    width: 900,
    height: 560,
  });
  return section('The map', `Models with like results lie close. ${note}`, scrolling(chart));
}
