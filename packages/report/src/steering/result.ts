import { formatCount, plural, quote, quoteList } from '@theoremkit/core/internal/text';
import type { Generation, Step, StepCandidate } from '@theoremkit/sia-steering';

export interface WordUses {
  readonly word: string;
  readonly uses: number;
}

export interface SteeringResult extends Generation {
  /** For a run that was steered by words at every token. Only the tokens that this made likelier are then marked. */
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

/** What steering did to a response, in a line. */
export function steeringSummary({ steps, kl, words }: SteeringResult): string {
  const junctions = steps.filter(({ steered }) => steered).length;
  const lifted = steps.filter(isLifted).length;
  const tokens = plural(steps.length, 'token');
  if (junctions === 0) return `None of the ${tokens} was steered.`;

  const where = junctions < steps.length ? `, at ${plural(junctions, 'junction')}` : '';
  const idle = kl < SLIGHT_KL ? 'hardly moved the model' : 'moved the odds, but not notably towards what was drawn';
  const effect =
    lifted > 0
      ? `Steering made ${formatCount(lifted)} of ${tokens} likelier${where}.`
      : `Steering ${idle} in ${tokens}${where}.`;
  const all = [...(words?.favored ?? []), ...(words?.avoided ?? [])];
  const used = all.filter(({ uses }) => uses > 0).map(({ word, uses }) => `${quote(word)} ${times(uses)}`);
  const absent = (some: readonly WordUses[] = []): string =>
    quoteList(some.filter(({ uses }) => uses === 0).map(({ word }) => word));
  return [
    effect,
    used.length > 0 && `The answer has ${used.join(', ')}.`,
    absent(words?.favored) && `It did not get ${absent(words?.favored)} in.`,
    absent(words?.avoided) && `Absent, as asked: ${absent(words?.avoided)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function times(count: number): string {
  return count === 1 ? 'once' : plural(count, 'time');
}
