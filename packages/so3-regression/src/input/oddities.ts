// Valid rows that limit what any fit can show.
import { formatQuantity, plural, quote } from '@theoremkit/core/internal/text';
import { relative } from '../rotation/matrices.js';
import type { Orientations } from '../sample.js';

/** Targets that lie at least five times as far from the median as all the others, as a code for a missing value does. */
export interface Outliers {
  readonly count: number;
  readonly farthest: number;
}

const [GAP, MOST_OUTLYING, LEAST_OTHERS] = [5, 0.2, 7];
/** In a matrix's entries, which is about a degree. */
const LEAST_TURN = 0.02;

export function outliersOf(targets: Float64Array): Outliers | null {
  const sorted = targets.toSorted();
  const median = sorted[sorted.length >> 1];
  const farthest = median - sorted[0] > sorted[sorted.length - 1] - median ? sorted[0] : sorted[sorted.length - 1];
  let [low, high, count, last] = [0, sorted.length - 1, 0, 0];
  for (let k = 0; k <= Math.max(1, MOST_OUTLYING * sorted.length) && sorted.length - k >= LEAST_OTHERS; k++) {
    const distance = median - sorted[low] > sorted[high] - median ? median - sorted[low++] : sorted[high--] - median;
    if (distance > 0 && last > GAP * distance) count = k;
    last = distance;
  }
  return count > 0 ? { count, farthest } : null;
}

export function outlierWarnings(outliers: Outliers | null, target: string, kind = 'row'): string[] {
  if (!outliers) return [];
  const { count, farthest } = outliers;
  return [
    `In ${plural(count, kind)}, ${quote(target)} is far from all its other values, ${count > 1 ? 'as far as' : 'at'} ${formatQuantity(farthest)}. Such a value can swamp the squared error. If it is a mistake or marks a gap, empty the cell to leave the row out.`,
  ];
}

/** A warning for each body that keeps its orientation to the world, or to an earlier body. */
export function stillBodies({ bodies, count, matrices }: Orientations): string[] {
  const [first, now] = [new Float64Array(9), new Float64Array(9)];
  const isStill = (body: number, from: number): boolean => {
    for (let row = 0; row < count; row++) {
      const at = 9 * (row * bodies + body);
      if (from === body) now.set(matrices.subarray(at, at + 9));
      else relative(matrices, 9 * (row * bodies + from), matrices, at, now);
      if (row === 0) first.set(now);
      if (now.some((entry, k) => Math.abs(entry - first[k]) > LEAST_TURN)) return false;
    }
    return true;
  };
  const all = Array.from({ length: bodies }, (_, body) => body);
  return all.flatMap((body) => {
    const from = [body, ...all.slice(0, body)].find((other) => isStill(body, other));
    if (from === undefined) return [];
    const [how, alone] = from === body ? ['is still', ''] : [`turns with body ${from + 1}`, ' alone'];
    return [
      `Body ${body + 1} ${how}, to within about a degree, so these rows cannot show what turning it${alone} does.`,
    ];
  });
}
