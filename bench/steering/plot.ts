import { createRequire } from 'node:module';
import type { Estimate } from '../statistics.js';

export interface Point {
  readonly series: string;
  readonly label: string;
  readonly seconds: number;
  readonly reward: Estimate;
}

// Installed in bench/ alone, so the repository's type check cannot see their types.
type PlotLibrary = Record<'plot' | 'line' | 'dot' | 'text' | 'ruleX', (...parameters: unknown[]) => Element>;
const PLOT_LIBRARY: string = '@observablehq/plot';

const [WIDTH, HEIGHT] = [760, 440];
const COLOURS = ['#d55e00', '#566070', '#0072b2'];

/** Each arm's mean reward, with its interval, against its time for one response. */
export async function plotRewardAgainstTime(points: readonly Point[]): Promise<string> {
  const Plot: PlotLibrary = await import(PLOT_LIBRARY);
  const { document } = createRequire(import.meta.url)('linkedom').parseHTML('<html></html>');
  const names = [...new Set(points.map(({ series }) => series))];
  const rows = points.map(({ reward: { value, interval }, ...point }) => ({
    ...point,
    value,
    low: interval[0],
    high: interval[1],
  }));
  const at = { x: 'seconds', y: 'value' };
  const picture = Plot.plot({
    document,
    width: WIDTH,
    height: HEIGHT,
    marginTop: 34,
    marginRight: 50,
    marginBottom: 42,
    style: { fontSize: '13px' },
    grid: true,
    color: { domain: names, range: COLOURS },
    x: { label: 'seconds a response', zero: true, nice: true },
    y: { label: 'reward, with its 95% interval', nice: true },
    marks: [
      Plot.ruleX(rows, { x: 'seconds', y1: 'low', y2: 'high', stroke: 'series', strokeOpacity: 0.4 }),
      Plot.line(rows, { ...at, z: 'series', stroke: 'series' }),
      Plot.dot(rows, { ...at, fill: 'series', r: 4 }),
      Plot.text(rows, { ...at, text: 'label', fill: 'series', stroke: 'white', textAnchor: 'start', dx: 7, dy: 10 }),
      names.map((name, i) =>
        Plot.text([`● ${name}`], {
          frameAnchor: 'bottom-right',
          dx: -200,
          dy: 20 * (i - names.length),
          textAnchor: 'start',
          fill: COLOURS[i],
        }),
      ),
    ],
  });
  const size = `width="${WIDTH}" height="${HEIGHT}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} color="#1c2430"><rect ${size} fill="#fff"/>${picture.outerHTML}</svg>\n`;
}
