import { Proposer, type Request } from './proposer.js';
import { type Criterion, type Split, score, UNSEEN } from './split.js';
import type { Node, Workspace } from './workspace.js';

export interface CandidateSettings {
  readonly minLeaf: number;
  readonly grouped: boolean;
  readonly topK: number;
  /** The price of a leaf, and the difference in price that counts as none. */
  readonly perLeaf: number;
  readonly tolerance: number;
  readonly rowUnit: number;
  /** Polled between features. Once it is true, the answer is the best of those looked at. */
  shouldStop(): boolean;
}

interface Candidate {
  readonly split: Split;
  /** The criterion that proposed it, and whether it is grouped. */
  readonly family: string;
  readonly merit: number;
  readonly place: number;
}

const CRITERIA: readonly Criterion[] = ['gini', 'error'];
const MOST_PER_KIND = 128;

/** Chooses, among all features' proposals, the few splits that the search tries at a node. */
export class Candidates {
  readonly #workspace: Workspace;
  readonly #settings: CandidateSettings;
  readonly #proposer: Proposer;

  constructor(workspace: Workspace, settings: CandidateSettings) {
    this.#workspace = workspace;
    this.#settings = settings;
    this.#proposer = new Proposer(workspace, settings);
  }

  /** The split of most merit. A tie goes to fewer children, then to the earlier feature. */
  best(node: Node, criterion: Criterion, arity: number): Split | undefined {
    const { perLeaf, tolerance, shouldStop } = this.#settings;
    let best: Split | undefined;
    let bar = -Infinity;
    const beats = (children: number, merit: number): boolean =>
      merit > bar + (best && children < best.children.length ? -tolerance : tolerance);
    const request: Request = {
      node,
      criterion,
      arity,
      keep: 1,
      wants: (children, total) => beats(children, total - children * perLeaf),
      accept: (split, grouped) => {
        const merit = this.#merit(split, criterion, grouped);
        if (beats(split.children.length, merit)) [best, bar] = [split, merit];
      },
    };
    for (let feature = 0; feature < this.#workspace.features.length && !shouldStop(); feature++) {
      if (request.wants(2, this.#finestScore(node, feature, criterion))) this.#proposer.propose(request, feature);
    }
    return best;
  }

  /** The score of one child for each bin. Merging bins never raises a score, so no split of the feature does better. */
  #finestScore(node: Node, feature: number, criterion: Criterion): number {
    const { f64, classCount, features } = this.#workspace;
    let cell = this.#workspace.countsAt(node, feature) >>> 3;
    let total = 0;
    for (let bin = 0; bin <= features[feature].missingBin; bin++) {
      let weight = 0;
      let squares = 0;
      let largest = 0;
      for (let c = 0; c < classCount; c++) {
        const count = f64[cell++];
        weight += count;
        squares += count * count;
        largest = Math.max(largest, count);
      }
      total += criterion === 'error' || weight === 0 ? largest : squares / weight;
    }
    return total;
  }

  /**
   * Up to `topK` splits that divide the rows differently: first `greedy`, then the best of each family, then the best
   * of each feature, arity and family, and only then runners-up. So a larger `topK` only adds to the pool.
   */
  pool(node: Node, arity: number, greedy: Split): Split[] {
    const { topK } = this.#settings;
    const pool = [greedy];
    const admit = (candidates: readonly Candidate[]): void => {
      for (const { split } of candidates) {
        if (pool.length === topK) return;
        if (!pool.some((member) => this.#workspace.divideAlike(node, member, split))) pool.push(split);
      }
    };
    if (topK === 1) return pool;
    const firsts = this.#gather(node, arity, 1);
    const families = new Set<string>();
    admit(firsts.filter(({ family }) => !families.has(family) && families.add(family)));
    admit(firsts);
    if (pool.length < topK) admit(this.#gather(node, arity, Math.min(topK, MOST_PER_KIND)));
    return pool;
  }

  /** The `keep` best proposals of every kind, by place and then by Gini merit, whichever criterion proposed them. */
  #gather(node: Node, arity: number, keep: number): Candidate[] {
    const candidates: Candidate[] = [];
    for (let feature = 0; feature < this.#workspace.features.length && !this.#settings.shouldStop(); feature++) {
      for (const criterion of CRITERIA) {
        const accept = (split: Split, grouped: boolean, place: number): void => {
          const family = grouped ? `grouped ${criterion}` : criterion;
          candidates.push({ split, family, place, merit: this.#merit(split, 'gini', grouped) });
        };
        this.#proposer.propose({ node, criterion, arity, keep, wants: () => true, accept }, feature);
      }
    }
    return candidates.sort((a, b) => a.place - b.place || b.merit - a.merit);
  }

  /** The children's scores less their price as leaves. A grouped split also pays one row for each cut it makes. */
  #merit({ children, childOfBin }: Split, criterion: Criterion, grouped: boolean): number {
    let merit = -children.length * this.#settings.perLeaf;
    for (const counts of children) merit += score(criterion, counts);
    if (!grouped) return merit;
    const seen = childOfBin.subarray(0, -1).filter((child) => child !== UNSEEN);
    return merit - this.#settings.rowUnit * seen.filter((child, i) => i > 0 && child !== seen[i - 1]).length;
  }
}
