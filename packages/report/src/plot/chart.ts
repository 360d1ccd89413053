import { type Content, type Markup, markup } from '../markup.js';
import { pixelWidth } from '../text-width.js';
import { GRID, MUTED, PALETTE } from './colours.js';
import { AXIS_HEIGHT, bottomAxis, dashedLine, FONT_SIZE, LINE_HEIGHT, legend, svg } from './frame.js';
import { placeLabels } from './labels.js';
import { type Axis, createScale, type Scale } from './scale.js';

export interface Point {
  readonly x: number;
  /** For a band, its lower edge. */
  readonly y: number;
  /** A band's upper edge. */
  readonly high?: number;
  /** Written beside a dot. */
  readonly label?: string;
}

export interface Series {
  readonly kind: 'dots' | 'line' | 'band';
  readonly points: readonly Point[];
  /** For the legend. */
  readonly name?: string;
  readonly colour?: string;
  readonly opacity?: number;
  /** Of a line, in pixels. */
  readonly thickness?: number;
}

export interface Chart {
  readonly description: string;
  readonly x: Axis;
  readonly y: Axis;
  /** Later ones are drawn over earlier ones. */
  readonly series: readonly Series[];
  /** Dashed lines, each at one value of one axis. */
  readonly guides?: readonly { readonly axis: 'x' | 'y'; readonly value: number; readonly label: string }[];
  readonly width?: number;
  readonly height?: number;
}

const RIGHT_MARGIN = 28;

/** Dots, lines and bands on two numeric axes. */
export function drawChart(chart: Chart): Markup {
  const { guides = [], width = 640, height = 340 } = chart;
  const series = chart.series.map((one, i) => ({ ...one, colour: one.colour ?? PALETTE[i % PALETTE.length] }));
  const key = legend(
    series.flatMap(({ name, colour }) => (name === undefined ? [] : [{ name, colour }])),
    width,
  );
  const points = series.flatMap((one) => one.points);
  const guided = (axis: 'x' | 'y'): number[] => guides.filter((guide) => guide.axis === axis).map(({ value }) => value);

  const [top, bottom, right] = [key.height + LINE_HEIGHT + 10, height - AXIS_HEIGHT, width - RIGHT_MARGIN];
  const y = createScale(chart.y, [...points.flatMap(({ y, high = y }) => [y, high]), ...guided('y')], bottom, top, 6);
  const left = Math.max(RIGHT_MARGIN, ...y.ticks.map(({ text }) => pixelWidth(text, FONT_SIZE) + 10));
  const x = createScale(chart.x, [...points.map((point) => point.x), ...guided('x')], left, right, width / 90);

  const labels = placeLabels(
    points.flatMap(({ label: text, ...point }) =>
      text === undefined ? [] : [{ x: x.position(point.x), y: y.position(point.y), text }],
    ),
    { left, top: top - LINE_HEIGHT, right: width, bottom },
  );

  return svg(chart.description, width, height, [
    key.drawing,
    markup`<text y="${top - 14}">${chart.y.label}</text>\n`,
    y.ticks.map(
      ({ at, text }) =>
        markup`<path d="M${left} ${at}H${right}" stroke="${GRID}"/><text x="${left - 6}" y="${at + 4}" text-anchor="end" fill="${MUTED}">${text}</text>\n`,
    ),
    bottomAxis(x, chart.x.label, top, bottom),
    series.map((one) => drawSeries(one, x, y)),
    labels.map(
      ({ dot, ...end }) =>
        end.isMoved &&
        markup`<path d="M${dot.x} ${dot.y}L${end.x} ${end.y - 4}" stroke="${MUTED}" stroke-width="0.6"/>`,
    ),
    labels.map((label) => note(label.dot.text, label.x, label.y, label.anchor)),
    guides.map(({ axis, value, label }) => {
      const at = (axis === 'x' ? x : y).position(value);
      if (axis === 'y') return [dashedLine(left, at, right, at), note(label, right, at - 5, 'end')];
      const side = at < (left + right) / 2 ? 1 : -1;
      return [dashedLine(at, top, at, bottom), note(label, at + 5 * side, top + 13, side > 0 ? 'start' : 'end')];
    }),
  ]);
}

function note(text: string, x: number, y: number, anchor: 'start' | 'end'): Markup {
  return markup`<text x="${x}" y="${y}" text-anchor="${anchor}" stroke="#fff" stroke-width="3" paint-order="stroke">${text}</text>\n`;
}

function drawSeries({ kind, points, colour, opacity, thickness = 2 }: Series, x: Scale, y: Scale): Content {
  const pair = (across: number, up: number): Markup => markup`${x.position(across)},${y.position(up)} `;
  const edge = points.map((point) => pair(point.x, point.y));
  if (kind === 'line') {
    return markup`<polyline points="${edge}" fill="none" stroke="${colour}" stroke-width="${thickness}" opacity="${opacity ?? 1}"/>\n`;
  }
  if (kind === 'band') {
    const back = points.toReversed().map((point) => pair(point.x, point.high ?? point.y));
    return markup`<polygon points="${edge}${back}" fill="${colour}" opacity="${opacity ?? 0.25}"/>\n`;
  }
  return points.map(
    (point) =>
      markup`<circle cx="${x.position(point.x)}" cy="${y.position(point.y)}" r="3.5" fill="${colour}" opacity="${opacity ?? 1}"/>`,
  );
}
