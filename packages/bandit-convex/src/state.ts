import { Axis } from './axis.js';
import type { Alarm } from './certificate/alarm.js';
import type { Bet, Cell } from './certificate/cells.js';
import type { ValueTest } from './certificate/value-test.js';
import type { SearchSettings } from './options.js';
import { steadyProbes } from './plan/choose-probes.js';
import { noObservations, type Observations } from './plan/observations.js';

/** The settings, and what follows from them. */
export interface Problem {
  readonly settings: SearchSettings;
  readonly axis: Axis;
  /** The chance of error that the interval may have. The stop on value, if there is one, has as much again. */
  readonly risk: number;
  /** The evidence that rules a cell out. By Ville's inequality, the best setting's ever reaches it with a chance of `risk` at most. */
  readonly threshold: number;
}

/** What to compare, and what to bet on it. One comparison measures each probe once. */
export interface Round {
  /** Two or three settings, in rising order. */
  readonly probes: readonly number[];
  readonly bets: readonly Bet[];
  /** Whether the probes stay until one of them makes a cut. */
  readonly steady: boolean;
}

export type Verdict = 'located' | 'near-optimal' | 'contradiction';

/** All that a search knows, as plain data of bounded size. */
export interface State {
  verdict: Verdict | null;
  /** The best guess at the best setting. */
  estimate: number;
  /** The settings that are not ruled out, in order. After a contradiction, the last that were not. */
  cells: Cell[];
  /** How many have been settled. */
  comparisons: number;
  round: Round;
  /** The count of comparisons when the round was planned, and when the next will be. */
  roundStart: number;
  roundEnd: number;
  /** When the slack last fell by a good share, and to what. */
  milestone: { readonly slack: number; readonly comparisons: number };
  observations: Observations;
  alarm: Alarm | null;
  valueTest: ValueTest | null;
  valueAttempts: number;
}

export function problemOf(settings: SearchSettings): Problem {
  const risk = (1 - settings.confidence) / (settings.valueTolerance === null ? 1 : 2);
  return { settings, axis: new Axis(settings), risk, threshold: -Math.log(risk) };
}

export function initialState({ axis, settings }: Problem): State {
  const [low, high] = axis.domain;
  const slack = axis.slack(low, high);
  return {
    verdict: slack === 0 ? 'located' : null,
    estimate: axis.move(low, axis.distance(low, high) / 2),
    cells: [{ from: low, to: high, evidence: 0 }],
    comparisons: 0,
    round: { probes: slack === 0 ? [low, high] : steadyProbes(axis.domain, axis), bets: [], steady: true },
    roundStart: 0,
    roundEnd: 0,
    milestone: { slack, comparisons: 0 },
    observations: noObservations(),
    alarm: settings.noise.kind === 'ordered' ? null : { evidence: 0, raised: false },
    valueTest: null,
    valueAttempts: 0,
  };
}
