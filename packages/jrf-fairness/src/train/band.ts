import { sum } from '@theoremkit/core/internal';
import { byRate, widestGap } from './rate-weights.js';

const HALVINGS = 52;

/** How far each of `rates` lies outside the nearest rates whose gap is at most `width`. */
export function outsideBand(rates: Float64Array, groups: number, width: number): Float64Array {
  const excess = rates.slice();
  for (const own of byRate(excess, groups)) {
    const beyond = (floor: number): Float64Array =>
      own.map((rate) => rate - Math.min(floor + width, Math.max(floor, rate)));
    const [least, most] = [Math.min(...own), Math.max(...own)];
    // The nearest band is the one with as much sticking out above it as below.
    if (most - least > width) own.set(beyond(root((floor) => sum(beyond(floor)), least, most - width)));
    else own.fill(0);
  }
  return excess;
}

/** The width at which the rates stick out above their bands by `total`, or 0 if they do not even then. */
export function widthLeaving(rates: Float64Array, groups: number, total: number): number {
  const surplus = (width: number): number => sum(outsideBand(rates, groups, width).map(Math.abs)) / 2 - total;
  return surplus(0) <= 0 ? 0 : root(surplus, 0, widestGap(rates, groups).gap);
}

/** Where a falling function crosses 0. */
function root(falling: (x: number) => number, from: number, to: number): number {
  let [low, high] = [from, to];
  for (let i = 0; i < HALVINGS; i++) {
    const middle = (low + high) / 2;
    if (falling(middle) > 0) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}
