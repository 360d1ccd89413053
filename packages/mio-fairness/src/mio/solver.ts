import { TheoremkitError } from '@theoremkit/core';
import { isRecord, type OptionRules, rule } from '@theoremkit/core/internal';
import type { Highs } from 'highs';
import { ASYNC_WORK_RULES, type AsyncWorkOptions, Clock } from '../train/clock.js';

export interface SolverOptions extends AsyncWorkOptions {
  /** `mio` goes on from the native search with the paper's mixed-integer programme, for 30 s or `timeLimitMs`. */
  solver?: 'native' | 'mio';
  /** What the loader of the package `highs` resolves to. Needed in a browser, where only you know its address. */
  highs?: object;
}

export const SOLVER_RULES: OptionRules<SolverOptions> = {
  ...ASYNC_WORK_RULES,
  solver: rule.oneOf('native', 'mio'),
  highs: {
    expected: 'what the loader of the package highs resolves to',
    accepts: (value) => isRecord(value) && typeof value.createModel === 'function',
  },
};

/** The solver seldom ends by itself on real data. */
const DEFAULT_TIME_LIMIT_MS = 30_000;
// A name that bundlers do not follow: they would fail on its imports from Node, or lose its WebAssembly file.
const PACKAGE = 'highs';

let loaded: Highs | undefined;

/** Starts the clock, and loads the solver if it is wanted. */
export async function prepareWork(
  options: SolverOptions,
  solver: 'native' | 'mio',
): Promise<{ clock: Clock; highs?: Highs }> {
  if (solver === 'native') return { clock: new Clock(options) };
  const clock = new Clock({ ...options, timeLimitMs: options.timeLimitMs ?? DEFAULT_TIME_LIMIT_MS });
  if (options.highs) return { clock, highs: options.highs as Highs };
  try {
    loaded ??= await (await import(/* @vite-ignore */ /* webpackIgnore: true */ PACKAGE)).default();
  } catch (cause) {
    throw new TheoremkitError(
      'INVALID_OPTION',
      'The package highs could not be loaded for the `solver` mio. Load it yourself and pass it as `highs`, or choose native.',
      { cause },
    );
  }
  return { clock, highs: loaded };
}
