import { type Content, type Markup, markup } from '../markup.js';
import { pixelWidth } from '../text-width.js';
import { GRID, INK, MUTED } from './colours.js';
import type { Scale } from './scale.js';

export const FONT_SIZE = 12;
export const LINE_HEIGHT = 20;
/** The room below a plot for its ticks and label. */
export const AXIS_HEIGHT = 42;

export interface LegendEntry {
  readonly name: string;
  readonly colour: string;
}

/** A picture that stands alone as a file, or inside a page. `description` is for those who cannot see it. */
export function svg(description: string, width: number, height: number, content: Content): Markup {
  return markup`<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="${description}" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="Helvetica, Arial, sans-serif" font-size="${FONT_SIZE}" fill="${INK}"><rect width="100%" height="100%" fill="#fff"/>\n${content}</svg>`;
}

/** A row of swatches at the top, wrapped to stay within `width`. */
export function legend(entries: readonly LegendEntry[], width: number): { drawing: Content; height: number } {
  let [x, y] = [0, 0];
  const drawing = entries.map(({ name, colour }) => {
    const length = pixelWidth(name, FONT_SIZE) + 32;
    if (x > 0 && x + length > width) [x, y] = [0, y + LINE_HEIGHT];
    x += length;
    return markup`<circle cx="${x - length + 6}" cy="${y + 10}" r="5" fill="${colour}"/><text x="${x - length + 16}" y="${y + 14}">${name}</text>\n`;
  });
  return { drawing, height: entries.length > 0 ? y + LINE_HEIGHT + 4 : 0 };
}

/** Upright grid lines from `top` to `bottom`, with the ticks and the label below them. */
export function bottomAxis({ ticks }: Scale, label: string, top: number, bottom: number): Content {
  const middle = (ticks[0].at + ticks[ticks.length - 1].at) / 2;
  return [
    ticks.map(
      ({ at, text }) =>
        markup`<path d="M${at} ${top}V${bottom}" stroke="${GRID}"/><text x="${at}" y="${bottom + 16}" text-anchor="middle" fill="${MUTED}">${text}</text>\n`,
    ),
    markup`<text x="${middle}" y="${bottom + 35}" text-anchor="middle">${label}</text>\n`,
  ];
}

export function dashedLine(x1: number, y1: number, x2: number, y2: number): Markup {
  return markup`<path d="M${x1} ${y1}L${x2} ${y2}" stroke="${MUTED}" stroke-dasharray="4 3"/>`;
}
