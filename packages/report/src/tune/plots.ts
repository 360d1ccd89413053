import type { Sample } from '@theoremkit/bandit-convex';
import type { Interval } from '@theoremkit/core';
import type { Markup } from '../markup.js';
import { drawChart, type Point } from '../plot/chart.js';
import { PALETTE } from '../plot/colours.js';
import type { TuneResult } from './result.js';

const [SAMPLE_COLOUR, INTERVAL_COLOUR] = PALETTE;
const WIDTH = 560;

/** Values against settings, over the interval. */
export function drawSamples(result: TuneResult, samples: readonly Sample[], description: string): Markup {
  const values = samples.map(({ value }) => value);
  const [least, most] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  const [low, high] = result.interval;
  const spansDecades = samples.some(({ x }) => x > 10 * high || x < low / 10);
  return drawChart({
    description,
    width: WIDTH,
    x: { label: 'setting', log: result.settings.scale === 'log' && spansDecades },
    y: { label: 'value' },
    series: [
      {
        kind: 'band',
        name: 'last interval',
        colour: INTERVAL_COLOUR,
        points: result.interval.map((x) => ({ x, y: least, high: most })),
      },
      {
        kind: 'dots',
        name: 'sample',
        colour: SAMPLE_COLOUR,
        opacity: 0.5,
        points: samples.map(({ x, value }) => ({ x, y: value })),
      },
    ],
    guides: result.status === 'contradiction' ? [] : [{ axis: 'x', value: result.x, label: '' }],
  });
}

/** The samples within the interval's width of it, or on a step within two steps. */
export function samplesNear({ interval: [low, high], settings, measurements = [] }: TuneResult): Sample[] {
  const margin = Math.max(high - low, 2 * (settings.step ?? 0));
  return measurements.filter(({ x }) => x >= low - margin && x <= high + margin);
}

/** The interval against the count of samples, with the settings that were tried. */
export function drawNarrowing({ settings, samples, interval, intervals = [], measurements = [] }: TuneResult): Markup {
  const edge = (at: number, [low, high]: Interval): Point => ({ x: Math.max(1, at), y: low, high });
  let before = settings.domain;
  const steps = [...intervals, { samples, interval }].flatMap((change) => {
    const step = [edge(change.samples, before), edge(change.samples, change.interval)];
    before = change.interval;
    return step;
  });
  return drawChart({
    description: 'The interval, narrowing as samples are taken',
    width: WIDTH,
    x: { label: 'samples', log: true },
    y: { label: 'setting', log: settings.scale === 'log' },
    series: [
      {
        kind: 'band',
        name: 'interval',
        colour: INTERVAL_COLOUR,
        opacity: 0.4,
        points: [edge(1, settings.domain), ...steps],
      },
      {
        kind: 'dots',
        name: 'setting tried',
        colour: SAMPLE_COLOUR,
        opacity: 0.5,
        points: measurements.map(({ id, x }) => ({ x: id + 1, y: x })),
      },
    ],
  });
}
