// Places the names of dots greedily, each as near its dot as it can be without covering another name or named dot.

import { pixelWidth } from '../text-width.js';
import { FONT_SIZE } from './frame.js';

export interface Box {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

export interface NamedDot {
  readonly x: number;
  readonly y: number;
  readonly text: string;
}

export interface PlacedLabel {
  readonly dot: NamedDot;
  /** Of the end of the baseline that is nearer the dot. */
  readonly x: number;
  readonly y: number;
  readonly anchor: 'start' | 'end';
  /** Too far from its dot to do without a line. */
  readonly isMoved: boolean;
}

const GAP = 6;
const DOT = 4;

/** In pixels. A name for which `frame` has no room is left out. */
export function placeLabels(dots: readonly NamedDot[], frame: Box): PlacedLabel[] {
  const taken: Box[] = dots.map(({ x, y }) => ({ left: x - DOT, top: y - DOT, right: x + DOT, bottom: y + DOT }));
  const isFree = ({ left, top, right, bottom }: Box): boolean =>
    left >= frame.left &&
    right <= frame.right &&
    top >= frame.top &&
    bottom <= frame.bottom &&
    taken.every((box) => left >= box.right || right <= box.left || top >= box.bottom || bottom <= box.top);
  return dots.flatMap((dot): PlacedLabel[] => {
    const width = pixelWidth(dot.text, FONT_SIZE);
    for (let away = 0; away < frame.bottom - frame.top; away += FONT_SIZE / 2) {
      for (const side of [1, -1]) {
        for (const y of [dot.y - GAP - away, dot.y + FONT_SIZE + away]) {
          const x = dot.x + side * (away > 0 ? 3 * GAP : GAP);
          const left = side > 0 ? x : x - width;
          const box = { left: left - 1, top: y - FONT_SIZE, right: left + width + 1, bottom: y + 2 };
          if (!isFree(box)) continue;
          taken.push(box);
          return [{ dot, x, y, anchor: side > 0 ? 'start' : 'end', isMoved: away > 0 }];
        }
      }
    }
    return [];
  });
}
