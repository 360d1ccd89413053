import { sum } from '@theoremkit/core/internal';
import { type RowSet, toRuns } from './row-store.js';
import { Mode, type SplitSearch, type SplitTask } from './split-search.js';

/** Some of the categories that will go to one child, and a floor under that child's price. */
interface Group {
  readonly items: readonly number[];
  /** A bit for each item, while they fit in a number. */
  readonly key: number;
  readonly weight: number;
  readonly price: number;
}

/** The first `placed` categories in groups. It stands for every split that begins so, a `share` of them all. */
interface Draft {
  readonly groups: readonly Group[];
  readonly placed: number;
  readonly bound: number;
  readonly share: number;
}

/** With fewer categories, pricing each alone costs more than it saves. */
const LEAST_PRICED_ALONE = 6;
const MOST_KEYED = 52;
const MOST_REMEMBERED = 2 ** 15;

/**
 * Searches every grouping of an axis's categories by branch and bound, placing the heaviest first. A child costs at
 * least what the categories that it has so far do, plus what each of the rest would cost alone if leaves were free.
 */
export class GroupingSearch implements SplitSearch {
  progress = 0;
  readonly #task: SplitTask;
  readonly #order: number[];
  readonly #weights: number[];
  /** For each place in the order, a floor under what that category adds to any child. */
  #alone: number[] | undefined;
  /** A price, or minus a floor, for groups that come up again beside other siblings. */
  readonly #known = new Map<number, number>();
  readonly #testPrice: number;
  readonly #drafts: Draft[];
  #dropped = Infinity;

  constructor(task: SplitTask) {
    const { bins, weights, set } = task.division;
    const weightOf = (item: number): number => weights[item + 1] - weights[item];
    this.#task = task;
    this.#order = [...bins.keys()].sort((a, b) => weightOf(b) - weightOf(a));
    this.#weights = this.#order.map(weightOf);
    this.#testPrice = task.perTest * set.weight;
    this.#drafts = [{ groups: [], placed: 0, bound: 0, share: 1 }];
  }

  get done(): boolean {
    return this.#drafts.length === 0;
  }

  get lowerBound(): number {
    return this.#drafts.reduce((least, { bound }) => Math.min(least, bound), this.#dropped);
  }

  step(): void {
    const { goal, arity, poll } = this.#task;
    poll();
    this.#alone ??= this.#order.map((item) => this.#priceAlone(item));
    const draft = this.#drafts[this.#drafts.length - 1];
    const next: Draft[] = [];
    if (draft.bound > goal.limit) this.#drop(draft.bound, draft.share);
    else if (draft.placed === this.#order.length) this.#offer(draft);
    else {
      const choices = Math.min(draft.groups.length + 1, arity);
      for (let group = choices - 1; group >= 0; group--) {
        const placed = this.#place(draft, group, draft.share / choices, this.#alone);
        if (placed) next.push(placed);
      }
    }
    // Only now, so that the bound is still true if the clock interrupts this step.
    this.#drafts.pop();
    this.#drafts.push(...next.sort((a, b) => b.bound - a.bound));
  }

  #drop(bound: number, share: number): undefined {
    this.#dropped = Math.min(this.#dropped, bound);
    this.progress += share;
  }

  #priceAlone(item: number): number {
    const { division, depth, techniques, price } = this.#task;
    const child = division.child([item, item + 1]);
    if (!techniques.monotonicity) return 0;
    if (depth === 0) return child.errors;
    return this.#order.length < LEAST_PRICED_ALONE ? child.outvoted : price(child, Infinity, Mode.Free, 0);
  }

  /** The draft with its next category in one group, unless that rules out every split within the limit. */
  #place({ groups, placed }: Draft, group: number, share: number, alone: readonly number[]): Draft | undefined {
    const { goal, perLeaf, minLeaf, techniques } = this.#task;
    const { items = [], key = 0, weight = 0, price = perLeaf } = groups[group] ?? {};
    const lacking = Math.max(0, 2 - Math.max(groups.length, group + 1));
    let others = this.#testPrice + lacking * perLeaf;
    let shortfall = lacking * minLeaf + Math.max(0, minLeaf - weight - this.#weights[placed]);
    for (let i = 0; i < groups.length; i++) {
      if (i === group) continue;
      others += groups[i].price;
      shortfall += Math.max(0, minLeaf - groups[i].weight);
    }
    for (let i = placed + 1; i < alone.length; i++) {
      others += alone[i];
      shortfall -= this.#weights[i];
    }
    if (shortfall > 0 || lacking >= alone.length - placed) return this.#drop(Infinity, share);

    const item = this.#order[placed];
    const grown = {
      items: [...items, item].sort((a, b) => a - b),
      key: key + 2 ** item,
      weight: weight + this.#weights[placed],
      price: price + alone[placed],
    };
    const budget = goal.limit - others;
    if (techniques.monotonicity && grown.price <= budget) grown.price = this.#price(grown, budget);
    if (grown.price > budget) return this.#drop(others + grown.price, share);
    return { groups: groups.toSpliced(group, 1, grown), placed: placed + 1, bound: others + grown.price, share };
  }

  #child({ items }: Group): RowSet {
    return this.#task.division.child(toRuns(items));
  }

  #price(group: Group, budget: number): number {
    const { depth, arity, firstMode, techniques, price } = this.#task;
    const remembers = techniques.cache && depth > 0 && arity > 2 && this.#order.length <= MOST_KEYED;
    const known = remembers ? this.#known.get(group.key) : undefined;
    if (known !== undefined && (known > 0 || -known > budget)) return Math.abs(known);
    const found = price(this.#child(group), budget, firstMode, group.price);
    if (this.#known.size >= MOST_REMEMBERED) this.#known.clear();
    if (remembers) this.#known.set(group.key, found > budget ? -found : found);
    return found;
  }

  #offer({ groups, share }: Draft): void {
    const { division, goal, mode, verifies, techniques, price } = this.#task;
    const children = groups.map((group) => this.#child(group));
    const prices = groups.map((group) => group.price);
    for (let i = 0; i < prices.length && (verifies || !techniques.monotonicity); i++) {
      const budget = goal.limit - this.#testPrice - sum(prices) + prices[i];
      prices[i] = price(children[i], budget, mode, prices[i]);
      if (prices[i] <= budget) continue;
      this.#drop(this.#testPrice + sum(prices), share);
      return;
    }
    const total = this.#testPrice + sum(prices);
    goal.accept({ division, children, prices, price: total });
    this.#drop(total, share);
  }
}
