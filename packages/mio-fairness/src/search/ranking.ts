import type { Condition } from './condition.js';

export interface Finding {
  /** In the order of the attributes. */
  readonly conditions: readonly Condition[];
  /** The sum of its cells' scores, with its sign. */
  readonly score: number;
  readonly size: number;
}

/** The largest score first, then the fewest conditions, then the order of the columns and of their levels. */
export function compareFindings(a: Finding, b: Finding): number {
  let order = Math.abs(b.score) - Math.abs(a.score) || a.conditions.length - b.conditions.length;
  for (let i = 0; order === 0 && i < a.conditions.length; i++) {
    const [x, y] = [a.conditions[i], b.conditions[i]];
    order = x.attribute - y.attribute || Number(x.negated) - Number(y.negated) || x.first - y.first || x.last - y.last;
  }
  return order;
}

/** The best few findings on one side of zero. Each is a different set of rows, under its shortest description. */
export class Ranking {
  readonly findings: Finding[] = [];
  readonly #capacity: number;
  readonly #membersOf: (conditions: readonly Condition[]) => Int32Array;
  readonly #members = new WeakMap<Finding, Int32Array>();
  #floor: number;
  #floorLength = 0;

  /** Takes only scores whose size exceeds `floor`. */
  constructor(capacity: number, floor: number, membersOf: (conditions: readonly Condition[]) => Int32Array) {
    this.#capacity = capacity;
    this.#floor = floor;
    this.#membersOf = membersOf;
  }

  /** Whether a finding with a score of this size and this many conditions could get in. */
  admits(magnitude: number, length: number): boolean {
    return magnitude > this.#floor || (magnitude === this.#floor && length <= this.#floorLength);
  }

  add(finding: Finding): void {
    const { findings } = this;
    let at = findings.length;
    while (at > 0 && Math.abs(findings[at - 1].score) < Math.abs(finding.score)) at--;
    let place = at;
    let twin = -1;
    for (let i = at - 1; i >= 0 && findings[i].score === finding.score; i--) {
      if (compareFindings(findings[i], finding) > 0) place = i;
      if (this.#sameRows(findings[i], finding)) twin = i;
    }
    if (twin >= 0 && twin < place) return;
    if (twin >= 0) findings.splice(twin, 1);
    findings.splice(place, 0, finding);
    if (findings.length < this.#capacity) return;
    findings.length = this.#capacity;
    const weakest = findings[findings.length - 1];
    this.#floor = Math.abs(weakest.score);
    this.#floorLength = weakest.conditions.length;
  }

  #sameRows(a: Finding, b: Finding): boolean {
    if (a.size !== b.size) return false;
    const [first, second] = [this.#cellsOf(a), this.#cellsOf(b)];
    return first.length === second.length && first.every((cell, i) => cell === second[i]);
  }

  #cellsOf(finding: Finding): Int32Array {
    const cells = this.#members.get(finding) ?? this.#membersOf(finding.conditions);
    this.#members.set(finding, cells);
    return cells;
  }
}
