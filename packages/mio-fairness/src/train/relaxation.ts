import type { Clock } from './clock.js';
import type { Fairness } from './fairness.js';
import { errorOf } from './task.js';

/** The error with prices on unfairness added. For a fair selection it is at most the true error. */
export interface Relaxation {
  readonly costs: Float64Array;
  readonly baseError: number;
  /** Its least value, which no fair model of any kind on these features can beat. */
  readonly bound: number;
}

const STEPS = 250;
const FIRST_STEP = 0.3;
const LAST_STEP = 0.002;

/**
 * Lets every pattern be decided freely, and looks for the prices that make that freedom worth least. This is the dual of
 * the linear relaxation. Any prices give a true bound, so a rough ascent is enough, and no solver is needed.
 */
export async function relax(fairness: Fairness, clock: Clock): Promise<Relaxation> {
  const { problem, watched } = fairness;
  const selection = new Uint8Array(problem.costs.length);
  const prices: number[] = [];
  let rate = 0.5;
  let best: Relaxation | undefined;
  for (let step = 0; step < STEPS; step++) {
    const weight = prices.reduce((total, price) => total + Math.abs(price), 0);
    const slope = fairness.allowanceSlope(rate);
    const costs = fairness.pressure(prices, -weight * slope);
    for (let p = 0; p < costs.length; p++) {
      costs[p] += problem.costs[p];
      selection[p] = Number(costs[p] < 0);
    }
    const baseError = problem.baseError - weight * (fairness.allowance(rate) - slope * rate);
    const bound = errorOf({ costs, baseError }, selection);
    if (!best || bound > best.bound) best = { costs, baseError, bound };

    const yes = fairness.yesByCell(selection);
    if ((fairness.violated(yes).length === 0 && weight === 0) || (await clock.pause(step / STEPS))) break;
    const reached = fairness.rateOf(yes);
    const allowance = fairness.allowance(reached);
    const deviations = watched.map((subgroup) => fairness.deviation(subgroup, yes, reached));
    const slopes = deviations.map((deviation, k) =>
      prices[k] ? deviation - Math.sign(prices[k]) * allowance : Math.max(0, Math.abs(deviation) - allowance),
    );
    const stride = (FIRST_STEP * (LAST_STEP / FIRST_STEP) ** (step / STEPS)) / (Math.hypot(...slopes) || 1);
    for (const [k, deviation] of deviations.entries()) {
      const moved = (prices[k] ?? 0) + stride * deviation;
      prices[k] = Math.sign(moved) * Math.max(0, Math.abs(moved) - stride * allowance);
    }
    rate += (reached - rate) / 5;
  }
  return best as Relaxation;
}
