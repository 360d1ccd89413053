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
  readonly #sameRows: (a: Finding, b: Finding) => boolean;
  #floor: number;
  #floorLength = 0;

  /** Takes only scores whose size exceeds `floor`. */
  constructor(capacity: number, floor: number, sameRows: (a: Finding, b: Finding) => boolean) {
    this.#capacity = capacity;
    this.#floor = floor;
    this.#sameRows = sameRows;
  }

  /** Whether a finding with a score of this size and this many conditions could get in. */
  admits(magnitude: number, length: number): boolean {
    return magnitude > this.#floor || (magnitude === this.#floor && length <= this.#floorLength);
  }

  add(finding: Finding): void {
    const { findings } = this;
    const twin = findings.findIndex(
      (other) => other.score === finding.score && other.size === finding.size && this.#sameRows(other, finding),
    );
    if (twin >= 0 && compareFindings(findings[twin], finding) <= 0) return;
    if (twin >= 0) findings.splice(twin, 1);
    findings.splice(findings.findLastIndex((other) => compareFindings(other, finding) < 0) + 1, 0, finding);
    if (findings.length < this.#capacity) return;
    findings.length = this.#capacity;
    const weakest = findings[findings.length - 1];
    this.#floor = Math.abs(weakest.score);
    this.#floorLength = weakest.conditions.length;
  }
}
