import type { Decisions } from '../groups/decisions.js';
import { effectiveSize } from '../metrics/rate.js';
import type { Measure } from './measure.js';

/**
 * With this `confidence`, no subgroup's value in the sample is further than this from its value in the population.
 * Hoeffding's inequality with a union bound over the subgroups, so the decisions must not have been fitted to the sample.
 */
export function samplingMargin(
  decisions: Decisions,
  measure: Measure,
  logSubgroups: number,
  confidence: number,
): number {
  const { outcome, weights, counted } = decisions;
  const [no, yes] = [0, 1].map(() => ({ size: 0, squares: 0 }));
  for (let row = 0; row < weights.length; row++) {
    const side = outcome.flags[row] ? yes : no;
    side.size += weights[row];
    side.squares += counted ? weights[row] : weights[row] ** 2;
  }
  const deviation = (logEvents: number, people: number): number =>
    Math.sqrt((logEvents + Math.log(2 / (1 - confidence))) / (2 * people));
  if (measure === 'msd') {
    return (
      deviation(logSubgroups + Math.LN2, effectiveSize(yes)) + deviation(logSubgroups + Math.LN2, effectiveSize(no))
    );
  }
  // One event for each subgroup, and one for the overall rate.
  const logEvents = logSubgroups + Math.log1p(Math.exp(-logSubgroups));
  return 2 * deviation(logEvents, effectiveSize({ size: no.size + yes.size, squares: no.squares + yes.squares }));
}
