// Empirical Bayes: the beta distribution of the groups' true rates under which their counts are likeliest.

import { logGamma, sum } from '@theoremkit/core/internal/numeric';

/** a + b runs over powers of e. At the top, the prior outweighs any group, and the likelihood is lost in rounding. */
const [LEAST_POWER, MOST_POWER] = [-5, 14];
const ROUNDING = 1e-6;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

interface Counts {
  readonly events: number;
  readonly items: number;
}

const logBeta = (a: number, b: number): number => logGamma(a) + logGamma(b) - logGamma(a + b);

/** `null` if the groups vary no more than chance makes them, so that one binomial rate fits best. */
export function fitBetaBinomial(groups: readonly Counts[]): { a: number; b: number } | null {
  const [events, items] = [sum(groups.map((group) => group.events)), sum(groups.map((group) => group.items))];
  if (groups.length < 2 || events === 0 || events === items) return null;
  const distinct = countAlike(groups);
  const priorAt = (rate: number, power: number): { a: number; b: number } => ({
    a: rate * Math.exp(power),
    b: (1 - rate) * Math.exp(power),
  });
  const likelihood = ({ a, b }: { a: number; b: number }): number =>
    sum(distinct.map((own) => own.times * logBeta(a + own.events, b + own.items - own.events))) -
    groups.length * logBeta(a, b);
  const bestAt = (power: number): { a: number; b: number } =>
    priorAt(
      peak(0, 1, (rate) => likelihood(priorAt(rate, power))),
      power,
    );
  const profile = (power: number): number => likelihood(bestAt(power));

  // The profile can have several peaks, so a grid comes first.
  const grid = Array.from({ length: MOST_POWER - LEAST_POWER + 1 }, (_, k) => profile(LEAST_POWER + k));
  const rough = LEAST_POWER + grid.indexOf(Math.max(...grid));
  if (rough === MOST_POWER) return null;
  const prior = bestAt(peak(Math.max(LEAST_POWER, rough - 1), rough + 1, profile));
  const pooled = events * Math.log(events / items) + (items - events) * Math.log1p(-events / items);
  return likelihood(prior) > pooled + ROUNDING ? prior : null;
}

/** The likelihood is taken some 2,000 times, and thousands of small groups have only a few different counts. */
function countAlike(groups: readonly Counts[]): (Counts & { times: number })[] {
  const alike = new Map<string, Counts & { times: number }>();
  for (const { events, items } of groups) {
    const key = `${events}/${items}`;
    alike.set(key, { events, items, times: (alike.get(key)?.times ?? 0) + 1 });
  }
  return [...alike.values()];
}

/** Golden-section search. */
function peak(from: number, to: number, height: (x: number) => number): number {
  let [far, near] = [from, to];
  let best = far + GOLDEN * (near - far);
  let highest = height(best);
  for (let step = 0; step < 36; step++) {
    const next = near - GOLDEN * (near - far);
    const value = height(next);
    if (value > highest) [near, best, highest] = [best, next, value];
    else [far, near] = [near, next];
  }
  return best;
}
