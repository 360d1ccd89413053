import { cheapestPaths, type Edge, type IntervalGraph, type IntervalGraphs } from './interval-graph.js';
import type { RowSet } from './row-store.js';
import { Mode, type SplitSearch, type SplitTask } from './split-search.js';

/** How much is known of a part's price. */
const [BOUNDED, PRICED, FINAL, REJECTED] = [0, 1, 2, 3];

/** Where a price is quick to find, one pass over the edges serves several. */
const EDGES_PER_QUICK_PRICE = 96;
/** How far over the limit to search a part, as a share of the rows between it and the parts before it. */
const MARGIN = 0.5;

/**
 * Searches the splits of an ordered axis without listing them. Each possible child has a floor under its price, and a
 * shortest-path programme gives the cheapest split through each. Children whose splits are all too dear are dropped.
 * Pricing one of the rest raises the floors of those that overlap it.
 */
export class IntervalSearch implements SplitSearch {
  done = false;
  lowerBound = 0;
  readonly #task: SplitTask;
  readonly #graph: IntervalGraph;
  /** The items that are in order. The missing values are one more. */
  readonly #length: number;
  /** Running totals of the most that an item can add to a price, beyond its outvoted rows. */
  readonly #reach: number[];
  /** For each part: a floor or its price, its outvoted weight, and the least that its siblings and the test cost. */
  readonly #prices: number[] = [];
  readonly #outvoted: number[] = [];
  readonly #others: number[] = [];
  readonly #states: number[] = [];
  readonly #forwards: number[] = [];
  readonly #backwards: number[] = [];
  readonly #edges: Edge[];
  readonly #testPrice: number;
  /** The least price of a split through an edge that has been dropped. */
  #dropped = Infinity;

  constructor(task: SplitTask, graphs: IntervalGraphs) {
    const { division, depth, perLeaf, perTest, minLeaf } = task;
    const { bins, counts, weights, outvoted, classCount, axis } = division;
    const hasMissing = bins[bins.length - 1] >= axis.ordered;
    const length = bins.length - Number(hasMissing);
    this.#task = task;
    this.#length = length;
    this.#graph = graphs.of(length, hasMissing, task.arity === 2);
    this.#testPrice = perTest * division.set.weight;
    // With two classes, equal rows cannot all be wrong: the outvoted ones are right when the others are not.
    const spared = classCount === 2 ? 2 : 1;
    this.#reach = weights.map((weight, i) => weight * (1 + perTest * depth) - spared * outvoted[i]);

    const { floor } = task.techniques;
    for (const { start, end, missing } of this.#graph.parts) {
      const extra = length + missing;
      const weight = weights[end] - weights[start] + weights[extra] - weights[length];
      const wrong = outvoted[end] - outvoted[start] + outvoted[extra] - outvoted[length];
      let largest = 0;
      for (let c = 0; c < classCount; c++) {
        const loose = counts[extra * classCount + c] - counts[length * classCount + c];
        const count = counts[end * classCount + c] - counts[start * classCount + c] + loose;
        if (count > largest) largest = count;
      }
      const asLeaf = weight - largest + perLeaf;
      const asSplit = depth === 0 ? Infinity : floor ? wrong + 2 * perLeaf + perTest * weight : 0;
      this.#prices.push(Math.min(asLeaf, asSplit));
      this.#outvoted.push(wrong);
      this.#others.push(Infinity);
      this.#states.push(weight < minLeaf ? REJECTED : asLeaf <= asSplit ? FINAL : BOUNDED);
    }
    this.#edges = this.#graph.edges.filter(({ part }) => this.#states[part] !== REJECTED);
    this.#prune();
  }

  get progress(): number {
    return this.done ? 1 : 1 - this.#edges.length / this.#graph.edges.length;
  }

  step(): void {
    const { goal, depth } = this.#task;
    const states = this.#states;
    if (goal.exhaustive || !this.#offerCheapest()) {
      let quota = depth > 1 ? 1 : Math.ceil(this.#edges.length / EDGES_PER_QUICK_PRICE);
      let isIdle = true;
      for (let i = 0; i < this.#edges.length && quota > 0; i++) {
        const { part } = this.#edges[i];
        if (states[part] !== BOUNDED) continue;
        isIdle = false;
        if (this.#prices[part] + this.#others[part] > goal.limit) continue;
        this.#price(part);
        quota--;
      }
      if (isIdle && !(goal.exhaustive && this.#verifyAll())) {
        this.#finish();
        return;
      }
    }
    this.#prune();
  }

  /** Drops the edges that no split within the limit goes through. */
  #prune(): void {
    const { arity, goal, poll } = this.#task;
    const { vertexCount } = this.#graph;
    const [edges, prices, others, states] = [this.#edges, this.#prices, this.#others, this.#states];
    const [forwards, backwards] = [this.#forwards, this.#backwards];
    poll();
    cheapestPaths(edges, prices, vertexCount, arity, false, forwards);
    cheapestPaths(edges, prices, vertexCount, arity, true, backwards);
    for (let i = 0; i < edges.length; i++) others[edges[i].part] = Infinity;
    const { limit } = goal;
    let [kept, least, dropped] = [0, Infinity, this.#dropped];
    for (let i = 0; i < edges.length; i++) {
      const { from, to, part } = edges[i];
      let rest = Infinity;
      for (let k = 0; k < arity; k++) {
        const cost = forwards[k * vertexCount + from] + backwards[(arity - 1 - k) * vertexCount + to];
        if (cost < rest) rest = cost;
      }
      rest += this.#testPrice;
      const total = rest + prices[part];
      if (total > limit || total === Infinity || states[part] === REJECTED) {
        if (total < dropped) dropped = total;
        continue;
      }
      if (total < least) least = total;
      if (rest < others[part]) others[part] = rest;
      edges[kept++] = edges[i];
    }
    edges.length = kept;
    this.#dropped = dropped;
    this.lowerBound = Math.min(least, dropped);
    this.done = kept === 0;
  }

  #child(part: number): RowSet {
    const { start, end, missing } = this.#graph.parts[part];
    const length = this.#length;
    if (missing === 0) return this.#task.division.child([start, end]);
    if (start === end) return this.#task.division.child([length, length + 1]);
    return this.#task.division.child(end === length ? [start, length + 1] : [start, end, length, length + 1]);
  }

  #price(part: number): void {
    const task = this.#task;
    const { spacing } = this.#graph.parts[part];
    // A price that is known to be well over the limit also rules out its neighbours, so it is worth a wider search.
    const margin = (MARGIN * (spacing - 1) * this.#reach[this.#length]) / this.#length;
    const budget = task.goal.limit - this.#others[part] + margin;
    const price = task.price(this.#child(part), budget, task.firstMode, this.#prices[part]);
    this.#prices[part] = Math.max(price, this.#prices[part]);
    this.#states[part] = price > budget ? REJECTED : task.verifies ? PRICED : FINAL;
    this.#spread(part, price);
  }

  /** A part costs at least what another does, less the most that the rows it lacks could add. */
  #spread(source: number, price: number): void {
    const { monotonicity, similarity } = this.#task.techniques;
    const { parts } = this.#graph;
    const [edges, reach, prices, outvoted] = [this.#edges, this.#reach, this.#prices, this.#outvoted];
    const known = parts[source];
    const [low, high] = [reach[known.start], reach[known.end]];
    const loose = reach[this.#length + known.missing] - reach[this.#length];
    const excess = price - outvoted[source];
    for (let i = 0; i < edges.length; i++) {
      const { part } = edges[i];
      if (this.#states[part] !== BOUNDED) continue;
      const { start, end, missing } = parts[part];
      const from = start > known.start ? reach[start] : low;
      const to = end < known.end ? reach[end] : high;
      const lacking = high - low - (to > from ? to - from : 0) + (missing === 0 ? loose : 0);
      const floor = excess - lacking + outvoted[part];
      if (floor > prices[part] && (lacking > 0 ? similarity : monotonicity)) prices[part] = floor;
    }
  }

  #verify(part: number, budget: number): void {
    const price = this.#task.price(this.#child(part), budget, Mode.Strict, this.#prices[part]);
    this.#prices[part] = price;
    this.#states[part] = price > budget ? REJECTED : FINAL;
  }

  /** False if there was nothing to verify. */
  #verifyAll(): boolean {
    const waiting = new Set(this.#edges.map(({ part }) => part).filter((part) => this.#states[part] === PRICED));
    for (const part of waiting) this.#verify(part, this.#task.goal.limit - this.#others[part]);
    return waiting.size > 0;
  }

  /** Takes the cheapest split whose children all have prices a step nearer to acceptance. False if it is too dear. */
  #offerCheapest(): boolean {
    const { arity, goal } = this.#task;
    const { vertexCount } = this.#graph;
    const [prices, costs] = [this.#prices, this.#backwards];
    const edges = this.#edges.filter(({ part }) => this.#states[part] !== BOUNDED);
    if (edges.length < 2) return false;
    cheapestPaths(edges, prices, vertexCount, arity + 1, true, costs);
    const price = costs[arity * vertexCount] + this.#testPrice;
    if (price > goal.limit || price === Infinity) return false;

    const path: number[] = [];
    for (let vertex = 0, at = arity * vertexCount; vertex < vertexCount - 1; at -= vertexCount) {
      const cost = costs[at + vertex];
      if (cost === costs[at - vertexCount + vertex]) continue;
      const edge = edges.find(
        ({ from, to, part }) => from === vertex && costs[at - vertexCount + to] + prices[part] === cost,
      ) as Edge;
      path.push(edge.part);
      vertex = edge.to;
    }
    const doubtful = path.find((part) => this.#states[part] === PRICED);
    if (doubtful === undefined) this.#accept(path, price);
    else this.#verify(doubtful, goal.limit - this.#others[doubtful]);
    return true;
  }

  #accept(path: readonly number[], price: number): void {
    const { division, goal } = this.#task;
    const children = path.map((part) => this.#child(part));
    goal.accept({ division, children, prices: path.map((part) => this.#prices[part]), price });
  }

  /** Every edge that is left has its final price. */
  #finish(): void {
    const { arity, goal } = this.#task;
    const { vertexCount } = this.#graph;
    this.done = true;
    if (!goal.exhaustive) return;
    const leaving = Array.from({ length: vertexCount }, (): Edge[] => []);
    for (const edge of this.#edges) leaving[edge.from].push(edge);
    const follow = (vertex: number, path: readonly number[], price: number): void => {
      if (vertex === vertexCount - 1) this.#accept(path, price);
      for (const { to, part } of path.length < arity ? leaving[vertex] : []) {
        const total = price + this.#prices[part];
        const rest = this.#backwards[(arity - 1 - path.length) * vertexCount + to];
        if (total + rest <= goal.limit) follow(to, [...path, part], total);
      }
    };
    follow(0, [], this.#testPrice);
  }
}
