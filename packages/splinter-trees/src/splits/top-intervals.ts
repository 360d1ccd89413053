import type { Intervals } from './intervals.js';
import { addToShortlist, makesShortlist } from './shortlist.js';
import type { Criterion } from './split.js';

export interface ScoredPath {
  readonly score: number;
  readonly points: readonly number[];
}

/**
 * The `keep` best partitions of the loaded bins into k intervals, at index k, for each k up to `arity`.
 * O(arity · bins² · keep). Needed only when the single best partitions are too few to fill the pool.
 */
export function topIntervals(intervals: Intervals, criterion: Criterion, arity: number, keep: number): ScoredPath[][] {
  const { last } = intervals;
  const byArity: ScoredPath[][] = [[]];
  let endingAt = new Map<number, ScoredPath[]>([[0, [{ score: 0, points: [0] }]]]);
  for (let k = 1; k <= arity; k++) {
    const longer = new Map<number, ScoredPath[]>();
    for (let end = k === arity ? last : 0; end <= last; end = intervals.next(end)) {
      const best: ScoredPath[] = [];
      for (const [start, paths] of endingAt) {
        if (start >= end) break;
        // Missing values on their own are the same child wherever the path crosses, so count that once.
        if (end !== last && intervals.isMissingAlone(start, end)) continue;
        const step = intervals.stepScore(criterion, start, end);
        for (const { score, points } of paths) {
          if (!makesShortlist(best, keep, score + step)) break;
          addToShortlist(best, keep, { score: score + step, points: [...points, end] });
        }
      }
      if (best.length > 0) longer.set(end, best);
    }
    endingAt = longer;
    byArity.push(longer.get(last) ?? []);
  }
  return byArity;
}
