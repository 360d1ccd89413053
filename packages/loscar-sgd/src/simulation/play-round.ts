import { TheoremkitError } from '@theoremkit/core';
import type { Mask } from '../method/mask.js';
import { disagreementOf, meanOf, meanOfKnown } from '../method/mean.js';
import type { Replica } from '../method/replica.js';
import type { Vector } from '../vector.js';

export interface RoundReport<V extends Vector = Vector> {
  /** From 1. */
  readonly round: number;
  /** Since the start: in the units of `stepTimes`, or in a replay the real run's milliseconds. */
  readonly time: number;
  /** Of the values sent up and down since the start. */
  readonly bytes: number;
  /** The mean model of the round's contributors, after their merge. */
  readonly mean: V;
  /** Their mean squared distance from `mean`. */
  readonly disagreement: number;
  /** The mean of what `step` returned since the last average, or `null` if it returns no loss. */
  readonly loss: number | null;
}

/** What one worker does in one round. */
export interface Turn<V extends Vector> {
  readonly replica: Replica<V>;
  /** The steps before its offer, or `null` if the round does not count one. */
  readonly windowSteps: number | null;
  /** The steps after that, until the average reaches it. */
  readonly laterSteps: number;
}

/** Plays a round with the turns in order of worker. Without a mask it is the closing round, which ends at the average. */
export function playRound<V extends Vector>(
  round: number,
  mask: Mask | null,
  turns: readonly Turn<V>[],
): Pick<RoundReport<V>, 'mean' | 'disagreement' | 'loss'> & { average: Vector } {
  const counted = turns.filter(({ windowSteps }) => windowSteps !== null);
  const offers = counted.map(({ replica, windowSteps }) => {
    takeSteps(replica, round, windowSteps ?? 0);
    return replica.offer(round, mask);
  });
  const average = meanOf(offers.map(({ values }) => values));
  const loss = meanOfKnown(offers.map((offer) => offer.loss));
  if (!mask) return { average, mean: average as V, disagreement: 0, loss };

  const meanPace = meanOfKnown(offers.map(({ pace }) => pace));
  for (const { replica, windowSteps, laterSteps } of turns) {
    takeSteps(replica, round, laterSteps);
    if (windowSteps === null) replica.miss(mask, average);
    else replica.settle(mask, average, meanPace);
  }
  const models = counted.map(({ replica }) => replica.x);
  const mean = meanOf(models);
  return { average, mean, disagreement: disagreementOf(models, mean), loss };
}

function takeSteps<V extends Vector>(replica: Replica<V>, round: number, steps: number): void {
  for (let taken = 0; taken < steps; taken++) {
    const pending = replica.step(round);
    if (!pending) continue;
    pending.then(undefined, () => {});
    throw new TheoremkitError('INVALID_OPTION', 'The simulator needs a synchronous `step`, but it gave a promise.');
  }
}
