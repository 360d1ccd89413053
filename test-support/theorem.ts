import fc from 'fast-check';
import { test } from 'vitest';

/**
 * A property test that `npm run theorems` lists in the ledger.
 * `source` is 'paper' (the paper's abstract or its authors' code), 'related work', 'textbook' or 'derived' (ours).
 * `runs` scales the number of cases, for claims whose counterexamples are rare or whose oracle is slow.
 */
export function theorem({ claim, source, runs = 1 }, arbitraries, check) {
  test(`${claim} [${source}]`, async ({ task }) => {
    let cases = 0;
    const property = fc.asyncProperty(...arbitraries, async (...values) => {
      await check(...values);
      cases++;
    });
    await fc.assert(property, { numRuns: Math.ceil(runs * fc.readConfigureGlobal().numRuns) });
    task.meta.theorem = { claim, source, cases };
  });
}
