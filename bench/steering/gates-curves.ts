// No gate meets a rate, a KL or a time exactly, so they are compared on the lines through what they did meet.
import { sum } from '@theoremkit/core/internal/numeric';
import { mean } from '../statistics.js';
import { junctionRate, meanKl, meanReward } from './figures.js';
import { RATES, type Trial } from './gates-trials.js';
import type { Outcome } from './outcomes.js';

type Point = readonly [x: number, y: number];

export const outcomesOf = (trials: readonly Trial[], kind: number, rate: number): Outcome[] =>
  trials.flatMap(({ steered }) => steered[kind][rate]);

/** Over the unsteered responses with the same seeds. */
export function gainOf(trials: readonly Trial[], kind: number, rate: number): number {
  const partners = trials.flatMap(({ plain, steered }) => plain.slice(0, steered[kind][rate].length));
  return meanReward(outcomesOf(trials, kind, rate)) - meanReward(partners);
}

/** On the broken line through `points`, which rise in x. Its end pieces go on straight. */
export function interpolate(points: readonly Point[], x: number): number {
  const end = points.findIndex(([own], i) => i > 0 && (own >= x || i === points.length - 1));
  const [[x0, y0], [x1, y1]] = [points[end - 1], points[end]];
  return y0 + ((y1 - y0) * (x - x0)) / (x1 - x0);
}

function curveOf(trials: readonly Trial[], kind: number, measure: (outcomes: Outcome[]) => number): Point[] {
  return [
    [0, 0],
    ...RATES.map((_, rate): Point => [measure(outcomesOf(trials, kind, rate)), gainOf(trials, kind, rate)]),
  ];
}

/** The gain of one kind of gate over another's, each summed over `rates`. */
export function ratioAtRates(trials: readonly Trial[], kinds: readonly number[], rates: readonly number[]): number {
  const [ours, theirs] = kinds.map((kind) => {
    const curve = curveOf(trials, kind, junctionRate);
    return sum(rates.map((rate) => interpolate(curve, rate)));
  });
  return ours / theirs;
}

/** The same, summed over the KL that the gentler of the two reaches at each rate, so that neither line is extended. */
export function ratioAtKl(trials: readonly Trial[], kinds: readonly number[]): number {
  const curves = kinds.map((kind) => curveOf(trials, kind, meanKl));
  const levels = RATES.map((_, rate) => Math.min(...curves.map((curve) => curve[rate + 1][0])));
  const [ours, theirs] = curves.map((curve) => sum(levels.map((kl) => interpolate(curve, kl))));
  return ours / theirs;
}

/** The mean over every choice of `n` of an opening's unsteered responses, which is unbiased (a U-statistic). */
export function bestOfGain(trials: readonly Trial[], n: number): number {
  return mean(
    trials.map(({ plain }) => {
      const falling = plain.map(({ reward }) => reward).sort((a, b) => b - a);
      let [expected, noneYet] = [0, 1];
      for (const [i, reward] of falling.entries()) {
        const chosen = Math.min(1, n / (falling.length - i));
        expected += noneYet * chosen * reward;
        noneYet *= 1 - chosen;
      }
      return expected - mean(falling);
    }),
  );
}
