import { axpy, dot } from '@theoremkit/core';
import { sum } from '@theoremkit/core/internal';
import { combine, type Design } from '../model/design.js';
import { outsideBand, widthLeaving } from './band.js';
import { descender, type Effort } from './descend.js';
import { forwardLoss, information, type LabelledRows } from './forward-loss.js';
import {
  addRateSlopes,
  byRate,
  decisionsOf,
  largestJump,
  type RateWeights,
  ratesOf,
  widestGap,
} from './rate-weights.js';

/** A limit on the gap in decisions, or a price on the gap in scores. */
export type Goal = { readonly maxGap: number } | { readonly lambda: number };

export interface Problem {
  readonly rows: LabelledRows;
  readonly weights: RateWeights;
  readonly goal: Goal;
  readonly effort: Effort;
  /** The rates of a model's decisions, where they are not those of `weights`, which then only steer. */
  readonly judge?: (decisions: Float64Array, parameters: Float64Array) => Float64Array;
  onRound(gap: number, round: number): void;
}

/** A logistic model. */
export interface Fitted {
  readonly parameters: Float64Array;
  /** The prices of the rates at which it is the best model. */
  readonly multipliers: Float64Array;
}

/** With how it does on the training rows. */
interface Solution extends Fitted {
  readonly loss: number;
  readonly scoreRates: Float64Array;
  readonly decisionRates: Float64Array;
  /** In decisions. */
  readonly gap: number;
}

/** The price of a squared step outside the band, for clean labels. It all but pins the rates. */
const STIFFNESS = 40;
const MOST_ROUNDS = 40;
/** A gap this far below the limit costs no accuracy worth another round. */
const SLACK = 0.002;
/** Nor can a gap be steered to within fewer than this many single decisions. */
const JUMPS = 4;
/** After this many rounds without a model within the limit, each further one aims lower. */
const PATIENT_ROUNDS = 10;
const SETTLED = 1e-4;

/**
 * The best logistic model on `design` for the goal, by the method of multipliers.
 *
 * Each round minimises the forward loss plus a stiff spring that pulls `rates of scores + shift` into a band as wide
 * as the gap allowed. Between rounds, `shift` moves by what is still amiss. It thereby learns both the multipliers and
 * how far the rates of decisions, which have no gradient, lie from those of scores.
 */
export function constrain(design: Design, problem: Problem): Fitted {
  const { rows, goal } = problem;
  const [[, ifNo], [, ifYes]] = rows.labelChannel.matrix;
  // Label noise flattens the loss by about this factor.
  const stiffness = STIFFNESS * (ifYes - ifNo) ** 2;
  const fit = springFitter(design, problem, stiffness);
  const free = fit(NO_SPRING);
  if (!('maxGap' in goal)) return payPrice(free, fit, problem, goal.lambda / stiffness);
  const best = meetLimit(free, fit, problem, goal.maxGap);
  return easeOff(design, free, best, problem, goal.maxGap);
}

const EASING_STEPS = 32;

/**
 * Weights that only steer can overshoot, since a small group's judged rate moves in large jumps. So this takes the first
 * model on the line from `free` to `best` that is within the limit.
 */
function easeOff(
  design: Design,
  free: Solution,
  best: Solution,
  { judge, weights, effort }: Problem,
  maxGap: number,
): Fitted {
  if (!judge || best === free || best.gap > maxGap) return best;
  const way = axpy(-1, free.parameters, best.parameters);
  const logits = new Float64Array(design.rows);
  for (let step = 1; step < EASING_STEPS && !effort.shouldStop(); step++) {
    const part = step / EASING_STEPS;
    const parameters = axpy(part, way, free.parameters);
    combine(design, parameters, logits);
    if (widestGap(judge(decisionsOf(logits), parameters), weights.groups).gap > maxGap) continue;
    return { parameters, multipliers: best.multipliers.map((price) => part * price) };
  }
  return best;
}

/** For the rates of scores: how far the spring is stretched at each, and any other cost, in units of its stiffness. */
type Spring = (rates: Float64Array) => { readonly stretch: Float64Array; readonly cost?: number };

/** Refits with another spring, from the last model. */
type Fitter = (spring: Spring) => Solution;

const NO_SPRING: Spring = (rates) => ({ stretch: new Float64Array(rates.length) });

function springFitter(design: Design, problem: Problem, stiffness: number): Fitter {
  const { rows, weights, effort, judge, onRound } = problem;
  const parameters = new Float64Array(design.width + 1);
  const [logits, scores, slopes] = [0, 1, 2].map(() => new Float64Array(design.rows));
  let [spring, round] = [NO_SPRING, 0];
  let last: Pick<Solution, 'loss' | 'scoreRates' | 'multipliers'>;
  const evaluate = (): number => {
    const loss = forwardLoss(rows, logits, { scores, slopes });
    const scoreRates = ratesOf(weights, scores);
    const { stretch, cost = 0 } = spring(scoreRates);
    last = { loss, scoreRates, multipliers: stretch.map((length) => stiffness * length) };
    if (stretch.some((length) => length !== 0)) addRateSlopes(weights, last.multipliers, scores, slopes);
    return loss + stiffness * (dot(stretch, stretch) / 2 + cost);
  };
  const curvatures = (): Float64Array => information(rows, scores);
  const descend = descender(design, { logits: [logits], slopes: [slopes], evaluate, curvatures }, parameters, effort);

  return (next) => {
    spring = next;
    descend();
    const decisions = decisionsOf(logits);
    const decisionRates = judge ? judge(decisions, parameters) : ratesOf(weights, decisions);
    const { gap } = widestGap(decisionRates, weights.groups);
    onRound(gap, round++);
    return { ...last, parameters: parameters.slice(), decisionRates, gap };
  };
}

function meetLimit(free: Solution, fit: Fitter, { weights, effort }: Problem, maxGap: number): Solution {
  if (free.gap <= maxGap) return free;
  const { groups } = weights;
  const slack = Math.max(SLACK, JUMPS * largestJump(weights));
  const shift = axpy(-1, free.scoreRates, free.decisionRates);
  const steps = new Float64Array(shift.length).fill(1);
  let [best, width, before] = [
    free,
    Math.max(maxGap - slack / 2, maxGap / 2),
    new Float64Array(shift.length) as Float64Array,
  ];
  for (let round = 1; round <= MOST_ROUNDS && !effort.shouldStop(); round++) {
    const stretch = (rates: Float64Array): Float64Array => outsideBand(axpy(1, shift, rates), groups, width);
    const now = fit((rates) => ({ stretch: stretch(rates) }));
    const isBetter = best.gap > maxGap ? now.gap < best.gap : now.gap <= maxGap && now.loss < best.loss;
    if (isBetter) best = now;

    const aimedAt = axpy(-1, stretch(now.scoreRates), axpy(1, shift, now.scoreRates));
    const amiss = centred(axpy(-1, aimedAt, now.decisionRates), groups);
    if (now.gap <= maxGap && widestGap(amiss, groups).gap <= slack) break;
    if (best.gap > maxGap && round >= PATIENT_ROUNDS) width *= 0.85;
    for (const [i, miss] of amiss.entries()) {
      // The secant's step, within bounds because decisions move in jumps.
      if (before[i] !== 0)
        steps[i] *= Math.min(miss * before[i] > 0 ? 1.5 : 0.7, Math.max(0.2, Math.abs(before[i] / (before[i] - miss))));
      steps[i] = Math.min(steps[i], 2);
      shift[i] += steps[i] * miss;
    }
    before = amiss;
  }
  return best;
}

/** `price` is λ in units of the spring's stiffness. */
function payPrice(free: Solution, fit: Fitter, { weights: { groups }, effort }: Problem, price: number): Solution {
  let [now, shift] = [free, new Float64Array(free.scoreRates.length) as Float64Array];
  for (let round = 1; round <= MOST_ROUNDS && price > 0 && !effort.shouldStop(); round++) {
    // The band widens for as long as that saves the spring more than the width costs.
    const spring: Spring = (rates) => {
      const shifted = axpy(1, shift, rates);
      const width = widthLeaving(shifted, groups, price);
      return { stretch: outsideBand(shifted, groups, width), cost: price * width };
    };
    now = fit(spring);
    const next = spring(now.scoreRates).stretch;
    if (widestGap(axpy(-1, shift, next), groups).gap <= SETTLED) break;
    shift = next;
  }
  return now;
}

/** Moving all groups together changes no gap. */
function centred(values: Float64Array, groups: number): Float64Array {
  for (const own of byRate(values, groups)) {
    const mean = sum(own) / groups;
    own.set(own.map((value) => value - mean));
  }
  return values;
}
