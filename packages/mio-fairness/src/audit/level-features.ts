import { levelsToPredicate } from '../groups/levels.js';
import { type Halfspace, opposite } from '../linear/halfspace.js';
import type { ScoreItem } from '../model/scorecard.js';
import type { Finding } from '../search/ranking.js';
import type { SubgroupSearch } from '../search/subgroup-search.js';
import type { Patterns } from '../train/task.js';

/** The occupied cells as patterns, with one feature for each level of each protected column. */
export class LevelFeatures {
  readonly patterns: Patterns;
  readonly #attributes: SubgroupSearch['tree']['attributes'];
  /** The feature of each attribute's first level. */
  readonly #firsts: readonly number[];

  constructor({ tree: { attributes, cells }, occupied }: SubgroupSearch) {
    let featureCount = 0;
    this.#attributes = attributes;
    this.#firsts = attributes.map(({ levelCount }) => {
      featureCount += levelCount;
      return featureCount - levelCount;
    });
    const width = attributes.length;
    const features = Int32Array.from({ length: occupied.length * width }, (_, i) => {
      const row = cells.rowOfCell[occupied[Math.floor(i / width)]];
      return this.#firsts[i % width] + attributes[i % width].codes[row];
    });
    const starts = Int32Array.from({ length: occupied.length + 1 }, (_, p) => p * width);
    this.patterns = { count: occupied.length, featureCount, starts, features };
  }

  /** A conjunction of single levels, or everyone else, whichever has the lower rate. */
  lowerSideOf({ conditions, score }: Finding): Halfspace {
    const points = new Int32Array(this.patterns.featureCount);
    for (const { attribute, first } of conditions) points[this.#firsts[attribute] + first] = 1;
    const conjunction = { points, threshold: conditions.length };
    return score < 0 ? conjunction : opposite(conjunction);
  }

  /** Every row has one level of each column, so each column's lowest points can be 0, and equal points share an item. */
  describe({ points, threshold }: Halfspace): { items: ScoreItem[]; threshold: number } {
    let shift = 0;
    const items = this.#attributes.flatMap((attribute, a) => {
      const own = points.subarray(this.#firsts[a], this.#firsts[a] + attribute.levelCount);
      const [least, ...higher] = new Set(own.toSorted());
      shift += least;
      return higher.reverse().map((value) => ({
        when: levelsToPredicate(attribute, (level) => own[level] === value),
        points: value - least,
      }));
    });
    return { items, threshold: threshold - shift };
  }
}
