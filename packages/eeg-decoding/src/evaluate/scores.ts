// People are the independent units, so each is scored alone and counts once.

import type { Interval, Random } from '@theoremkit/core';
import { groupBy, logSumExp, mean, studentQuantile, sum } from '@theoremkit/core/internal/numeric';
import { byClass, likeliest } from '../classify/linear.js';
import type { Measure } from '../options.js';
import type { HeldOut } from './cross-validate.js';

/** One person's held-out windows. */
export interface PersonScore {
  readonly windows: number;
  readonly correct: number;
  /** For each state that they were tested in: the share recognised, and the mean log odds of every class. */
  readonly states: readonly { readonly label: number; readonly recall: number; readonly margins: readonly number[] }[];
  /** Over those states. */
  readonly balancedAccuracy: number | null;
  readonly auc: number | null;
}

const RESAMPLES = 1000;

function variance(values: readonly number[]): number {
  const centre = mean(values);
  return sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1);
}

/** Without `isRanked`, there are no margins and no AUC, which take most of the time. */
export function scorePerson(
  own: readonly number[],
  labels: readonly number[],
  heldOut: HeldOut,
  classCount: number,
  isRanked: boolean,
): PersonScore {
  const tested = own.filter((i) => heldOut[i]);
  const logits = tested.map((i) => heldOut[i] as readonly number[]);
  const truth = tested.map((i) => labels[i]);
  // Log odds, as probabilities round to 1 and would tie.
  const margins = isRanked ? logits.map((row) => row.map((logit, c) => logit - logSumExp(row.toSpliced(c, 1)))) : [];
  const hits = logits.map((row, i) => Number(likeliest(row) === truth[i]));
  const states = byClass([...tested.keys()], truth, classCount).flatMap((rows, label) =>
    rows.length === 0
      ? []
      : [
          {
            label,
            recall: mean(rows.map((i) => hits[i])),
            margins: (margins[0] ?? []).map((_, c) => mean(rows.map((i) => margins[i][c]))),
          },
        ],
  );
  return {
    windows: tested.length,
    correct: sum(hits),
    states,
    balancedAccuracy: states.length > 0 ? mean(states.map(({ recall }) => recall)) : null,
    auc: isRanked && states.length > 1 ? macroAuc(margins, truth) : null,
  };
}

/** The area under the ROC curve of each class against the rest, averaged. Ties count half. */
export function macroAuc(margins: readonly (readonly number[])[], truth: readonly number[]): number {
  const areas = [...new Set(truth)].map((c) => {
    const sorted = [...truth.keys()].sort((a, b) => margins[a][c] - margins[b][c]);
    let [below, positives, wins] = [0, 0, 0];
    for (const tied of groupBy(sorted, (i) => margins[i][c])) {
      const own = tied.filter((i) => truth[i] === c).length;
      wins += own * (below + (tied.length - own) / 2);
      below += tied.length - own;
      positives += own;
    }
    return wins / (positives * below);
  });
  return mean(areas);
}

/** How people's scores become one. */
export interface Pooling {
  /** The people who count. */
  readonly counted: readonly PersonScore[];
  /** Whether states are compared between people, as where each has one label. */
  readonly isBetween: boolean;
  /** The fewest people behind any state. */
  readonly fewest: number;
}

/** Where most have every state, only they count: on fewer states, a lean towards one would pass for skill. */
export function poolingOf(people: readonly PersonScore[], classCount: number): Pooling {
  const tested = people.filter(({ windows }) => windows > 0);
  const complete = tested.filter(({ states }) => states.length === classCount);
  if (2 * complete.length >= tested.length) return { counted: complete, isBetween: false, fewest: complete.length };
  const labels = tested.flatMap(({ states }) => states.map(({ label }) => label));
  return {
    counted: tested,
    isBetween: true,
    fewest: Math.min(...byClass(labels, labels, classCount).map(({ length }) => length)),
  };
}

export function pooledScore({ counted, isBetween, fewest }: Pooling, measure: Measure): number | null {
  if (fewest === 0) return null;
  if (!isBetween) return mean(counted.map((person) => ownScore(person, measure) as number));
  const states = counted.flatMap((person) => person.states);
  if (measure === 'auc')
    return macroAuc(
      states.map(({ margins }) => margins),
      states.map(({ label }) => label),
    );
  return mean(groupBy(states, ({ label }) => label).map((own) => mean(own.map(({ recall }) => recall))));
}

export function ownScore({ auc, balancedAccuracy }: PersonScore, measure: Measure): number | null {
  return measure === 'auc' ? auc : balancedAccuracy;
}

/** Student's t interval over people, times `widening`. Between people, a stratified bootstrap gives its standard error. */
export function pooledInterval(
  pooling: Pooling,
  measure: Measure,
  confidence: number,
  widening: number,
  random: Random,
): Interval | null {
  const { counted, isBetween, fewest } = pooling;
  if (fewest < 2) return null;
  const strata = groupBy(counted, ({ states }) => states.map(({ label }) => label).join());
  const resampled = (): number =>
    pooledScore(
      { ...pooling, counted: strata.flatMap((own) => own.map(() => own[random.integer(own.length)])) },
      measure,
    ) as number;
  // The bootstrap's variance is too small by (n − 1)/n, and the rarest class has most of it.
  const squaredError = isBetween
    ? (variance(Array.from({ length: RESAMPLES }, resampled)) * fewest) / (fewest - 1)
    : variance(counted.map((person) => ownScore(person, measure) as number)) / fewest;
  const margin = widening * studentQuantile((1 + confidence) / 2, fewest - 1) * Math.sqrt(squaredError);
  const score = pooledScore(pooling, measure) as number;
  if (margin > 1e-9) return [Math.max(0, score - margin), Math.min(1, score + margin)];
  // All score alike. Clopper and Pearson bound the share of people who do, and the rest might score anything.
  const alike = ((1 - confidence) / 2) ** (1 / counted.length);
  return [score * alike, 1 - (1 - score) * alike];
}
