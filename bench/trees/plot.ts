import { createRequire } from 'node:module';

export interface Point {
  readonly accuracy: number;
  readonly meanPath: number;
}

interface Panel {
  readonly title: string;
  readonly curves: Readonly<Record<string, readonly Point[]>>;
}

// Installed in bench/ alone, so the repository's type check cannot see their types.
type PlotLibrary = Record<'plot' | 'line' | 'dot' | 'text', (...parameters: unknown[]) => Element>;
const PLOT_LIBRARY: string = '@observablehq/plot';

const [WIDTH, HEIGHT, PER_ROW] = [330, 270, 3];
const COLOURS = ['#0072b2', '#56b4e9', '#d55e00', '#009e73'];
const SYMBOLS = ['circle', 'diamond', 'square', 'triangle'];

/** One panel for each data set, then the legend, as one SVG picture. */
export async function plotFrontiers(panels: readonly Panel[]): Promise<string> {
  const Plot: PlotLibrary = await import(PLOT_LIBRARY);
  const { document } = createRequire(import.meta.url)('linkedom').parseHTML('<html></html>');
  const methods = Object.keys(panels[0].curves);
  const common = {
    document,
    width: WIDTH,
    height: HEIGHT,
    style: { fontSize: '12px' },
    color: { domain: methods, range: COLOURS },
    symbol: { domain: methods, range: SYMBOLS },
  };
  const pictures = panels.map(({ title, curves }) => {
    // The single leaf would squeeze the rest of the curve into a corner.
    const points = methods.flatMap((method) => curves[method].slice(1).map((point) => ({ ...point, method })));
    const channels = { x: 'meanPath', y: 'accuracy', stroke: 'method' };
    return Plot.plot({
      ...common,
      marginTop: 34,
      marginBottom: 38,
      marginLeft: 48,
      grid: true,
      x: { label: 'tests per row', nice: true, ticks: 5 },
      y: { label: 'accuracy, %', percent: true, nice: true, ticks: 6 },
      marks: [
        Plot.line(points, channels),
        Plot.dot(points, { ...channels, symbol: 'method', r: 2.5, fill: 'white' }),
        Plot.text([title], { frameAnchor: 'top', dy: -26, fontSize: 15, fontWeight: 'bold' }),
      ],
    });
  });
  const key = { x: () => 0.2, y: (method: string) => -methods.indexOf(method) };
  const legend = Plot.plot({
    ...common,
    axis: null,
    x: { domain: [0, 1] },
    y: { domain: [-6, 3] },
    marks: [
      Plot.dot(methods, { ...key, stroke: String, symbol: String, r: 4 }),
      Plot.text(methods, { ...key, text: String, textAnchor: 'start', dx: 12, fontSize: 14 }),
    ],
  });
  const placed = [...pictures, legend].map(
    (picture, i) =>
      `<g transform="translate(${WIDTH * (i % PER_ROW)} ${HEIGHT * Math.floor(i / PER_ROW)})">${picture.outerHTML}</g>`,
  );
  const size = `width="${WIDTH * PER_ROW}" height="${HEIGHT * Math.ceil(placed.length / PER_ROW)}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} color="#1c2430"><rect ${size} fill="#fff"/>${placed.join('')}</svg>\n`;
}
