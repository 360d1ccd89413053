import type { Watch } from '@theoremkit/core/internal';
import type { TreeProgress } from '../options.js';
import type { Found, SearchListener } from './search-tree.js';

/** A listener for the part of the work between two fractions of the whole. */
export function stage(watch: Watch<TreeProgress>, from: number, to: number): SearchListener {
  const update = ({ objective, lowerBound }: Found): void => watch.update({ objective, lowerBound });
  return {
    shouldStop: () => watch.shouldStop(),
    advance: (share) => watch.update({ fraction: from + share * (to - from) }),
    update,
    passed(found) {
      update(found);
      watch.report();
    },
  };
}
