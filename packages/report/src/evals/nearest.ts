import type { Nearest } from '@theoremkit/behavior-geometry';
import { decimals, nameOf } from '../leaderboard/figures.js';

const ROUNDING = 1e-9;

/** As in `a is most like b, at a distance of 0.1`. The first of several that tie is not called the nearest. */
export function describeNearest({ model, neighbors }: Nearest): string {
  const [first, second] = neighbors;
  const tied = neighbors.filter(({ distance }) => distance - first.distance <= ROUNDING * distance);
  const distance = `at a distance of ${decimals(first.distance, 3)}`;
  return tied.length === 1
    ? `${nameOf(model)} is most like ${nameOf(first.model)}, ${distance}`
    : `${nameOf(model)} is equally like ${tied.length > 2 ? 'several models, such as ' : ''}${nameOf(first.model)} and ${nameOf(second.model)}, ${distance}`;
}
