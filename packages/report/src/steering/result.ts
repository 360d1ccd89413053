import { formatCount, plural, quote, quoteList } from '@theoremkit/core/internal/text';
import type { Generation, Step, StepCandidate } from '@theoremkit/sia-steering';

export interface WordUses {
  readonly word: string;
  readonly uses: number;
}

export interface SteeringResult extends Generation {
  /** For a run that was steered by words: how often the response uses each. */
  readonly words?: { readonly favored: readonly WordUses[]; readonly avoided: readonly WordUses[] };
}

const MOST_CANDIDATES = 10;
const NOTABLE_RATIO = 1.25;
/** In nats. By Pinsker's inequality, no event's chance then moves by more than a tenth. */
const SLIGHT_KL = 0.02;

/** True if steering made the token that was drawn at least a quarter likelier. */
export function isLifted({ token, candidates }: Step): boolean {
  return candidates.some((one) => one.token === token && one.probability >= NOTABLE_RATIO * one.base);
}

/** Up to 10 of a step's candidates, in their order: the one drawn, and the likeliest with or without steering. */
export function notableCandidates({ token, candidates }: Step): StepCandidate[] {
  const weight = (one: StepCandidate): number => (one.token === token ? 2 : Math.max(one.base, one.probability));
  const kept = new Set(candidates.toSorted((a, b) => weight(b) - weight(a)).slice(0, MOST_CANDIDATES));
  return candidates.filter((one) => kept.has(one));
}

/** What became of the words, and what steering did to the response, in a line. */
export function steeringSummary(result: SteeringResult): string {
  if (result.text.trim() === '') return `The answer is empty. ${effectOf(result)}`;
  const { favored = [], avoided = [] } = result.words ?? {};
  const used = [...favored, ...avoided]
    .filter(({ uses }) => uses > 0)
    .map(({ word, uses }) => `${quote(word)} ${times(uses)}`);
  const [missed, absent] = [favored, avoided].map((some) =>
    quoteList(some.filter(({ uses }) => uses === 0).map(({ word }) => word)),
  );
  return [
    missed && `The answer lacks ${missed}.`,
    used.length > 0 && `${missed ? 'It' : 'The answer'} has ${used.join(', ')}.`,
    absent && `Absent, as asked: ${absent}.`,
    effectOf(result),
  ]
    .filter(Boolean)
    .join(' ');
}

function effectOf({ steps, kl }: Generation): string {
  const junctions = steps.filter(({ steered }) => steered).length;
  const lifted = steps.filter(isLifted).length;
  const tokens = plural(steps.length, 'token');
  if (junctions === 0) return `None of the ${tokens} was steered.`;

  const where = junctions < steps.length ? `, at ${plural(junctions, 'junction')}` : '';
  if (lifted > 0) return `Steering made ${formatCount(lifted)} of ${tokens} likelier${where}.`;
  return kl < SLIGHT_KL
    ? `Steering hardly moved the model in ${tokens}${where}.`
    : `Steering made none of the ${tokens} much likelier${where}.`;
}

function times(count: number): string {
  return count === 1 ? 'once' : plural(count, 'time');
}
