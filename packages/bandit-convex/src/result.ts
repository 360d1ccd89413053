import type { Interval } from '@theoremkit/core';
import { clamp } from './axis.js';
import { hull } from './certificate/cells.js';
import type { SearchSettings } from './options.js';
import type { Problem, State, Verdict } from './state.js';

export interface SearchResult {
  /**
   * - `running`: not finished.
   * - `located`: `x` is within `tolerance` of the best setting.
   * - `near-optimal`: the mean value at `x` is within `valueTolerance` of the best.
   * - `budget`: the next comparison would pass `maxSamples`.
   * - `contradiction`: every setting was ruled out, so the assumptions most likely do not hold.
   */
  readonly status: 'running' | 'budget' | Verdict;
  /** The answer or, until there is one, the best guess. */
  readonly x: number;
  /** Holds the best setting with the stated confidence, whenever and however often it is read. */
  readonly interval: Interval;
  /** How many values have been told. */
  readonly samples: number;
  /** Whether the values proved that the function is not convex. `false` is no proof that it is. */
  readonly convexityAlarm: boolean | null;
  /** Why `convexityAlarm` is `null`, if it is. */
  readonly convexityAlarmReason: string | null;
  readonly settings: SearchSettings;
  readonly warnings: readonly string[];
}

const NO_ALARM = 'Ordered noise says nothing of mean values, so it cannot test their convexity.';
const CONTRADICTION =
  'Every setting was ruled out, so the interval proves nothing. Most likely the function has several dips, changes over time, or is noisier than `noise` says.';
const NOT_CONVEX =
  'The function is not convex, or is noisier than `noise` says. The interval still holds if it has only one dip.';

export function resultOf(state: State, problem: Problem, samples: number, isSpent: boolean): SearchResult {
  const interval = hull(state.cells);
  return {
    status: state.verdict ?? (isSpent ? 'budget' : 'running'),
    x: answerOf(state, problem, interval),
    interval,
    samples,
    convexityAlarm: state.alarm?.raised ?? null,
    convexityAlarmReason: state.alarm ? null : NO_ALARM,
    settings: problem.settings,
    warnings: warningsOf(state, problem, interval),
  };
}

function answerOf({ verdict, estimate }: State, { axis }: Problem, [low, high]: Interval): number {
  if (verdict === 'near-optimal') return estimate;
  const inside = clamp(estimate, low, high);
  return verdict === 'located' ? clamp(inside, axis.reachDown(high), axis.reachUp(low)) : inside;
}

function warningsOf({ verdict, alarm }: State, { axis, settings }: Problem, interval: Interval): string[] {
  if (verdict === 'contradiction') return [CONTRADICTION];
  const warnings: string[] = [];
  if (alarm?.raised) {
    const shape =
      settings.goal === 'maximize' ? NOT_CONVEX.replace('convex', 'concave').replace('dip', 'peak') : NOT_CONVEX;
    warnings.push(verdict === 'near-optimal' ? `${shape} The claim on the value does not.` : shape);
  }
  const ends = axis.domain.filter((end, i) => end === interval[i]);
  if (verdict === 'located' && ends.length === 1) {
    warnings.push(`The interval reaches ${ends[0]}, an end of \`domain\`. A better setting may lie beyond it.`);
  }
  return warnings;
}
