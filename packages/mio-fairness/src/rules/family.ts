import type { Family } from '../train/family.js';
import type { Patterns } from '../train/task.js';
import { checkExhaustible, exhaustRules, isCheapToExhaust } from './exhaust.js';
import { formulateRules } from './formulate.js';
import { searchRules } from './local-search.js';
import { TermPool } from './pool.js';
import { Covers, type Term } from './term.js';

export interface RuleSettings {
  readonly maxRules: number;
  readonly maxLength: number;
  /** Whether to try all combinations. Default: where that is cheap. */
  readonly prove: boolean | undefined;
}

export function ruleFamily(patterns: Patterns, { maxRules, maxLength, prove }: RuleSettings): Family<readonly Term[]> {
  const covers = new Covers(patterns);
  const space = { pool: new TermPool(patterns, maxLength), covers, maxRules };
  if (prove) checkExhaustible(space);
  return {
    constant: (answer) => (answer ? [[]] : []),
    select: (terms) => covers.select(terms),
    penalty: () => 0,
    tidy: (terms) => tidyRules(terms, covers),
    search: (best, clock, random) => searchRules(best, space, clock, random),
    exhaust:
      (prove ?? isCheapToExhaust(space))
        ? (best, relaxation, clock) => exhaustRules(best, space, relaxation, clock)
        : undefined,
    formulate: (programme, decisions) =>
      formulateRules(programme, patterns, decisions, { maxRules, maxLength, covers }),
  };
}

/** Drops rules and conditions for as long as no decision changes. */
function tidyRules(terms: readonly Term[], covers: Covers): readonly Term[] {
  const selection = covers.select(terms);
  const simpler = [
    ...terms.map((_, k) => terms.toSpliced(k, 1)),
    ...terms.flatMap((term, k) => term.map((_, i) => terms.with(k, term.toSpliced(i, 1)))),
  ].find((candidate) => covers.select(candidate).every((yes, p) => yes === selection[p]));
  return simpler ? tidyRules(simpler, covers) : terms;
}
