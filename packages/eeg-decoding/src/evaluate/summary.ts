import { createRandom, type Interval } from '@theoremkit/core';
import { plural, quoteList } from '@theoremkit/core/internal/text';
import { likeliest } from '../classify/linear.js';
import type { Measure, Split } from '../options.js';
import type { Study } from '../study/read-study.js';
import { isBackwards } from './backwards.js';
import type { HeldOut } from './cross-validate.js';
import type { DecoderEvaluation, SubjectScore, Verdict } from './result.js';
import {
  ownScore,
  type PersonScore,
  type Pooling,
  pooledInterval,
  pooledScore,
  poolingOf,
  scorePerson,
} from './scores.js';
import { windowsByPerson } from './splits.js';

export interface Judging {
  readonly split: Split;
  readonly measure: Measure;
  readonly confidence: number;
  readonly seed: number;
}

type Summary = Pick<
  DecoderEvaluation,
  'score' | 'interval' | 'reason' | 'balancedAccuracy' | 'auc' | 'subjects' | 'confusion'
> & { readonly chance: number };

/** Five people all fall on one side of chance in one study of 16, however small their spread. */
export const ENOUGH_PEOPLE = 6;
const ENOUGH_IN_A_CLASS = 4;

export function scorePeople(study: Study, labels: readonly number[], heldOut: HeldOut, isRanked = true): PersonScore[] {
  return windowsByPerson(study).map((own) => scorePerson(own, labels, heldOut, study.classes.length, isRanked));
}

export function summarise(
  study: Study,
  heldOut: HeldOut,
  { split, measure, confidence, seed }: Judging,
  isFinished: boolean,
  warnings: string[],
): Summary {
  const { windows, labels, classes } = study;
  const people = scorePeople(study, labels, heldOut);
  const pooling = poolingOf(people, classes.length);
  const owned = windowsByPerson(study);
  const subjects = owned.map((own, p): SubjectScore => {
    const { states, ...person } = people[p];
    const counts = pooling.counted.includes(people[p]);
    return {
      subject: windows[own[0]].entry.subject,
      labels: states.map(({ label }) => classes[label]),
      ...person,
      score: counts ? ownScore(people[p], measure) : null,
      backwards: isBackwards(
        study,
        own.filter((i) => heldOut[i]),
        people[p],
        (1 - confidence) / people.length,
      ),
    };
  });
  // After a stop, those who have every state were only not reached.
  const lacksState = (p: number): boolean =>
    isFinished || (people[p].windows > 0 && new Set(owned[p].map((i) => labels[i])).size < classes.length);
  const uncounted = subjects
    .filter((_, p) => !pooling.counted.includes(people[p]) && lacksState(p))
    .map(({ subject }) => subject);
  if (uncounted.length > 0 && pooling.fewest > 0) {
    warnings.push(
      `The score leaves out ${plural(uncounted.length, 'person', 'people')} not tested in every state: ${quoteList(uncounted)}.`,
    );
  }
  const confusion = classes.map(() => classes.map(() => 0));
  for (const [i, logits] of heldOut.entries()) if (logits) confusion[labels[i]][likeliest(logits)]++;
  // Folds share most of their training data, so people's scores are not independent. The factor is from simulations.
  const widening = split === 'subject' ? Math.SQRT2 : 1;
  return {
    score: pooledScore(pooling, measure),
    interval: pooledInterval(pooling, measure, confidence, widening, createRandom(seed).stream('interval')),
    chance: measure === 'auc' ? 0.5 : 1 / classes.length,
    reason: shortfall(pooling),
    balancedAccuracy: pooledScore(pooling, 'balanced-accuracy'),
    auc: pooledScore(pooling, 'auc'),
    subjects,
    confusion,
  };
}

function shortfall({ fewest, isBetween }: Pooling): string | null {
  const enough = isBetween ? ENOUGH_IN_A_CLASS : ENOUGH_PEOPLE;
  if (fewest >= enough) return null;
  if (fewest === 0) return 'Some state was never both learnt and tested.';
  if (fewest === 1)
    return isBetween ? 'Some state has one person, which gives no interval.' : 'One person gives no interval.';
  return `An interval over ${fewest} people${isBetween ? ' in a state' : ''} cannot rule out chance: that takes ${enough}.`;
}

/** `above` needs every test that can be trusted to agree. */
export function verdictOf(
  { score, interval, chance, reason }: Summary,
  {
    pValue,
    permutations,
    confidence,
    confounded,
  }: { pValue: number | null; permutations: number; confidence: number; confounded: boolean },
): Verdict {
  if (score === null) return 'unclear';
  const level = 1 - confidence + 1e-12;
  const trusted = reason === null ? (interval as Interval) : undefined;
  if (trusted && trusted[1] < chance) return 'below';
  if (score <= chance || (trusted && trusted[0] <= chance)) return 'unclear';
  // Shuffled labels keep the shared trials, so they allow for them.
  if (pValue !== null && 1 / (1 + permutations) <= level)
    return pValue <= level ? 'above' : confounded ? 'confounded' : 'unclear';
  if (confounded) return 'confounded';
  // Too few shuffles cannot rule out chance, but one that scores as well speaks for it.
  const isMatched = pValue !== null && pValue > 1 / (1 + permutations);
  return trusted && !isMatched ? 'above' : 'unclear';
}
