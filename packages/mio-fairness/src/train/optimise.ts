import { createRandom } from '@theoremkit/core';
import type { Highs } from 'highs';
import { solveExactly } from '../mio/solve-exactly.js';
import type { Clock } from './clock.js';
import { Fairness } from './fairness.js';
import { type Family, Incumbent } from './family.js';
import type { Problem } from './problem.js';
import { relax } from './relaxation.js';
import { ERROR_TOLERANCE } from './task.js';

export interface Plan {
  readonly gamma: number;
  /** The other limits to fit at. */
  readonly others: readonly number[];
  /** Without it, the work is native alone. */
  readonly highs: Highs | undefined;
  readonly seed: number;
}

export interface Optimum<Shape> {
  readonly lowerBound: number;
  readonly optimal: boolean;
  /** The subgroups that any model tried on the way put over the limit. */
  readonly activeSubgroups: number;
  readonly solves: number;
  /** By γ, ascending, with the main one among them. A limit that time did not allow is left out. */
  readonly frontier: readonly { readonly gamma: number; readonly shape: Shape }[];
}

/** Stating this many subgroups at the start is cheap beside one more solve. */
const MOST_STATED_AT_ONCE = 200;

/** The native search at each limit, then the bound, then the proof or the solver. Each stage keeps what the last found. */
export async function optimise<Shape>(
  problem: Problem,
  family: Family<Shape>,
  plan: Plan,
  clock: Clock,
): Promise<Optimum<Shape>> {
  const { gamma, others, highs, seed } = plan;
  const limits = [gamma, ...others].map((limit) => new Fairness(problem, limit));
  const [fairness] = limits;
  const isLong = highs !== undefined || family.exhaust !== undefined;
  const fits: Incumbent<Shape>[] = [];
  for (const limit of limits) {
    if (fits.length > 0 && clock.stoppedBy) break;
    clock.begin(1 / (limits.length - fits.length + (isLong ? 2 : 0.1)));
    const fit = new Incumbent(problem, family, limit);
    await family.search(fit, clock, createRandom(seed));
    if (fits.length === 0 || !clock.stoppedBy) fits.push(fit);
  }
  // A model that is fair at one limit is fair at every looser one, so the frontier never rises.
  const share = (): void => {
    for (const fit of fits) for (const other of fits) fit.offer(other.shape);
  };
  share();

  const [best] = fits;
  const activeSubgroups = fairness.watched.length;
  clock.begin(isLong ? 0.02 : 1);
  const relaxation = await relax(fairness, clock);
  let lowerBound = Math.max(0, relaxation.bound);
  const isProved = (): boolean => lowerBound >= best.objective - ERROR_TOLERANCE;
  let solves = 0;
  if (highs) {
    clock.begin(1);
    fairness.watchHeavy(MOST_STATED_AT_ONCE);
    const report = await solveExactly(highs, best, clock);
    lowerBound = Math.max(lowerBound, report.bound);
    solves = report.solves;
  } else if (family.exhaust && !isProved()) {
    clock.begin(1);
    if (await family.exhaust(best, relaxation, clock)) lowerBound = best.objective;
  }
  share();
  const frontier = fits.map(({ shape }, i) => ({ gamma: limits[i].gamma, shape: family.tidy(shape) }));
  return {
    lowerBound,
    optimal: isProved(),
    activeSubgroups,
    solves,
    frontier: frontier.sort((a, b) => a.gamma - b.gamma),
  };
}
