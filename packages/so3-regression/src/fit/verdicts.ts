import { isLooser, type Shape } from '../basis/shape.js';
import { isWorse, type Loss } from './losses.js';
import type { Settings } from './options.js';
import type { Verdict } from './result.js';
import type { Fit, Search } from './search.js';
import { beatsShuffles, MOST_SHUFFLED_ROWS } from './shuffle-test.js';

/** A looser class can do all that the winner can, so it is set aside once it cannot gain this share of the variance. */
const NEGLIGIBLE = 0.01;

/** The chance of error for each comparison. The winner is the best of many, so they share it (Bonferroni). */
export function tailOf({ fits }: Search, confidence: number): number {
  return (1 - confidence) / Math.max(1, fits.length);
}

export interface Contest {
  readonly targets: Float64Array;
  readonly isSeries: boolean;
  readonly constant: Loss;
  readonly best: Loss;
  /** Of `best` and, if the rows are few, of all the models that it was chosen from. */
  predictions(): readonly Float64Array[];
  /** How many bases it was chosen from. */
  readonly bases: number;
}

export function beatsConstant(contest: Contest, confidence: number): boolean {
  const { targets, isSeries, constant, best, predictions, bases } = contest;
  const isFew = targets.length <= MOST_SHUFFLED_ROWS;
  // Neither test is exact for a series, so it must pass both.
  const leads = isFew && !isSeries ? best.mean < constant.mean : isWorse(constant, best, (1 - confidence) / bases);
  return leads && (!(isFew || isSeries) || beatsShuffles(targets, predictions(), isSeries, 1 - confidence));
}

export function contestOf(search: Search): Contest {
  const { heldOut, isSeries, constant, best, fits } = search;
  const [predictions, bases] = [() => search.predictions(), Math.max(1, fits.length)];
  return { targets: heldOut.targets, isSeries, constant: constant.loss, best: best.loss, predictions, bases };
}

/** Whether the held-out rows and the residuals rule out the alternatives to each of the winner's two priors. */
export function verdictsOf(
  search: Search,
  settings: Settings,
  confidence: number,
  canTell: boolean,
): Record<'invariant' | 'bodyOrder', Verdict> {
  const { best, fits, rungs, constant, signals, heldOut } = search;
  const isRuledOut = (rival: Fit): boolean =>
    isWorse(
      rival.loss,
      best.loss,
      tailOf(search, confidence),
      isLooser(rival, best) ? NEGLIGIBLE * constant.loss.mean : 0,
    );
  const verdict = (prior: 'invariant' | 'bodyOrder', refutes: (signal: Shape) => boolean): Verdict => {
    if (settings[prior] !== undefined || heldOut.bodies === 1) return 'fixed';
    if (!canTell) return 'open';
    // On uneven orientations, a missing term that the prior allows can pass for one that it forbids.
    if (signals.some(refutes)) return signals.some((signal) => isLooser(best, signal)) ? 'open' : 'refuted';
    const forbidden = rungs.filter(refutes);
    if (forbidden.length > 0 && !forbidden.some(({ isTestable }) => isTestable)) return 'open';
    return fits.every((fit) => fit[prior] === best[prior] || isRuledOut(fit)) ? 'clear' : 'open';
  };
  // Plain functions include the invariant ones, so their signal counts only if those of the same shape have none.
  const isInvariantToo = ({ bodyOrder, bandwidth }: Shape): boolean =>
    signals.some((other) => other.invariant && other.bodyOrder === bodyOrder && other.bandwidth === bandwidth);
  return {
    invariant: verdict('invariant', (signal) => best.invariant && !signal.invariant && !isInvariantToo(signal)),
    bodyOrder: verdict('bodyOrder', (signal) => signal.bodyOrder > best.bodyOrder),
  };
}
