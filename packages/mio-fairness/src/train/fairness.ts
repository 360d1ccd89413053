import { sum } from '@theoremkit/core/internal';
import { Scoring } from '../audit/measure.js';
import type { Finding } from '../search/ranking.js';
import type { Problem } from './problem.js';
import type { Selection } from './task.js';

/** A subgroup to keep within the limit. */
export interface Watched {
  readonly cells: Int32Array;
  /** Its share of the weight that the measure looks at. */
  readonly share: number;
}

/**
 * The limit on every subgroup, for one γ.
 *
 * For a fixed subgroup, its deviation (the weight in it that gets a yes, less its fair share of all that does, over
 * the total weight) is linear in the selection, and the limit is |deviation| ≤ allowance. Few subgroups ever bind, so
 * only those that the exact search has caught over the limit are watched.
 */
export class Fairness {
  readonly problem: Problem;
  readonly gamma: number;
  readonly watched: Watched[] = [];
  readonly #indexOf = new Map<string, number>();
  readonly #measuredWeight: number;
  #lastBroken = 0;

  constructor(problem: Problem, gamma: number) {
    this.problem = problem;
    this.gamma = gamma;
    this.#measuredWeight = sum(problem.cellSizes);
  }

  /** `rate` is the share of everyone that gets a yes. MSD is SPSF over rate·(1 − rate), so its allowance varies. */
  allowance(rate: number): number {
    return this.problem.measure === 'msd' ? this.gamma * rate * (1 - rate) : this.gamma;
  }

  /** The allowance is concave, so its tangent at any rate lies above it. */
  allowanceSlope(rate: number): number {
    return this.problem.measure === 'msd' ? this.gamma * (1 - 2 * rate) : 0;
  }

  /** The weight that gets a yes in each cell. */
  yesByCell(selection: Selection): Float64Array {
    const { starts, cells, weights } = this.problem.spread;
    const yes = new Float64Array(this.problem.cellSizes.length);
    for (let p = 0; p < selection.length; p++) {
      const part = selection[p];
      if (part !== 0) for (let i = starts[p]; i < starts[p + 1]; i++) yes[cells[i]] += part * weights[i];
    }
    return yes;
  }

  /** Adds one pattern to what {@link yesByCell} gave. */
  addPattern(yes: Float64Array, pattern: number): void {
    const { starts, cells, weights } = this.problem.spread;
    for (let i = starts[pattern]; i < starts[pattern + 1]; i++) yes[cells[i]] += weights[i];
  }

  rateOf(yes: Float64Array): number {
    let total = 0;
    for (let cell = 0; cell < yes.length; cell++) total += yes[cell];
    return total / this.#measuredWeight;
  }

  deviation({ cells, share }: Watched, yes: Float64Array, rate: number): number {
    let inside = 0;
    for (let i = 0; i < cells.length; i++) inside += yes[cells[i]];
    return (inside - share * rate * this.#measuredWeight) / this.problem.totalWeight;
  }

  /** For each pattern, what a yes adds to Σ multiplier·deviation + perRate·rate. Each multiplier is for one of `watched`. */
  pressure(multipliers: ArrayLike<number>, perRate: number): Float64Array {
    const { spread, cellSizes, totalWeight, patterns } = this.problem;
    const ofCell = new Float64Array(cellSizes.length);
    let ofAll = (perRate * totalWeight) / this.#measuredWeight;
    for (let k = 0; k < multipliers.length; k++) {
      if (!multipliers[k]) continue;
      const { cells, share } = this.watched[k];
      for (let i = 0; i < cells.length; i++) ofCell[cells[i]] += multipliers[k];
      ofAll -= multipliers[k] * share;
    }
    const { starts, cells, weights } = spread;
    const pressure = new Float64Array(patterns.count);
    for (let p = 0; p < pressure.length; p++) {
      let total = 0;
      for (let i = starts[p]; i < starts[p + 1]; i++) total += weights[i] * (ofCell[cells[i]] + ofAll);
      pressure[p] = total / totalWeight;
    }
    return pressure;
  }

  /** The indices in `watched` of the worst subgroups over the limit, worst first. Exactly as the certificate judges. */
  violated(yes: Float64Array): number[] {
    const { measure, cellSizes, totalWeight, search } = this.problem;
    const hits = measure === 'fnsf' ? cellSizes.map((size, cell) => size - yes[cell]) : yes;
    const scoring = new Scoring(measure, cellSizes, hits, totalWeight);
    const { higher, lower } = search.run(scoring.scores, { floor: scoring.floorAt(this.gamma) });
    return [...higher, ...lower]
      .sort((a, b) => Math.abs(b.score) - Math.abs(a.score))
      .map((finding) => this.#watch(finding));
  }

  allows(yes: Float64Array): boolean {
    // Whatever broke one candidate mostly breaks the next, which saves the search.
    const suspect = this.watched[this.#lastBroken];
    const rate = this.rateOf(yes);
    if (suspect && Math.abs(this.deviation(suspect, yes, rate)) > this.allowance(rate) + 1e-12) return false;
    const [worst] = this.violated(yes);
    this.#lastBroken = worst ?? this.#lastBroken;
    return worst === undefined;
  }

  /** Watches the `most` largest subgroups that could break the limit at all. A subgroup's SPSF is below its share. */
  watchHeavy(most: number): void {
    const { measure, cellSizes, totalWeight, search } = this.problem;
    const floor = measure === 'msd' ? 0 : this.gamma * totalWeight;
    for (const finding of search.run(cellSizes, { top: most, floor, direction: 'higher' }).higher) {
      const bound = (finding.size * (1 - finding.size / this.#measuredWeight)) / totalWeight;
      if (measure === 'msd' || bound > this.gamma) this.#watch(finding);
    }
  }

  #watch({ conditions, size }: Finding): number {
    const key = JSON.stringify(conditions);
    if (!this.#indexOf.has(key)) {
      this.#indexOf.set(key, this.watched.length);
      this.watched.push({ cells: this.problem.search.members(conditions), share: size / this.#measuredWeight });
    }
    return this.#indexOf.get(key) as number;
  }
}
