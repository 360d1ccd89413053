import type { Fairness } from '../train/fairness.js';
import { ERROR_TOLERANCE, errorOf } from '../train/task.js';
import type { TermPool } from './pool.js';
import type { Covers, Term } from './term.js';

/**
 * Weighs every term of the pool as one more rule beside some fixed ones. The errors are exact from the start. How far
 * each choice breaks the limit is learnt a subgroup at a time, and only as far as is needed to name the best.
 */
export class Completion {
  readonly #pool: TermPool;
  readonly #covers: Covers;
  readonly #fairness: Fairness;
  readonly #fixed: readonly Term[];
  readonly #covered: Uint8Array;
  readonly #errors: Float64Array;
  readonly #allowances: Float64Array;
  /** The most by which each choice exceeds the limit on any subgroup looked at, or 0. */
  readonly #excesses: Float64Array;
  readonly #lookedAt = new Set<number>();

  constructor(pool: TermPool, covers: Covers, fairness: Fairness, fixed: readonly Term[]) {
    this.#pool = pool;
    this.#covers = covers;
    this.#fairness = fairness;
    this.#fixed = fixed;
    this.#covered = covers.select(fixed);
    const { costs, baseError, measure } = fairness.problem;
    this.#errors = this.#totals(costs, baseError);
    this.#excesses = new Float64Array(pool.terms.length);
    const rates = measure === 'msd' ? this.#totals(fairness.pressure([], 1), 0) : this.#excesses;
    this.#allowances = rates.map((rate) => fairness.allowance(rate));
  }

  /** The term with the least error plus `price` times its excess, if that is below `toBeat`. */
  best(price: number, toBeat: number): { term: Term; cost: number } | undefined {
    const [errors, excesses, fairness] = [this.#errors, this.#excesses, this.#fairness];
    for (;;) {
      let chosen = -1;
      let least = toBeat;
      for (let t = 0; t < errors.length; t++) {
        const cost = errors[t] + price * excesses[t];
        if (cost >= least - ERROR_TOLERANCE) continue;
        chosen = t;
        least = cost;
      }
      if (chosen < 0) return undefined;
      const term = this.#pool.terms[chosen];
      const [worst] = fairness.violated(fairness.yesByCell(this.#covers.select([...this.#fixed, term])));
      if (worst === undefined || this.#lookedAt.has(worst)) return { term, cost: least };
      this.#lookAt(worst);
    }
  }

  #lookAt(subgroup: number): void {
    this.#lookedAt.add(subgroup);
    const multipliers = new Float64Array(subgroup + 1).fill(1, subgroup);
    const deviations = this.#totals(this.#fairness.pressure(multipliers, 0), 0);
    const [excesses, allowances] = [this.#excesses, this.#allowances];
    for (let t = 0; t < excesses.length; t++) {
      excesses[t] = Math.max(excesses[t], Math.abs(deviations[t]) - allowances[t] - ERROR_TOLERANCE);
    }
  }

  /** For each term, the sum of `costs` over what it and the fixed rules cover. */
  #totals(costs: Float64Array, baseError: number): Float64Array {
    const ofFixed = errorOf({ costs, baseError }, this.#covered);
    const totals = this.#pool.sums(costs, this.#covered);
    for (let t = 0; t < totals.length; t++) totals[t] += ofFixed;
    return totals;
  }
}
