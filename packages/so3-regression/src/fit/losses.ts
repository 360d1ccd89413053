// Errors are averaged over runs of rows, whose means are nearly independent even in a time series (batch means).
import type { Interval } from '@theoremkit/core';
import { studentQuantile } from '@theoremkit/core/internal/numeric';
import { mean } from '../sample.js';

export interface Loss {
  /** The mean squared error. */
  readonly mean: number;
  readonly runs: Float64Array;
}

const [SERIES_RUNS, FEW_RUNS, RUNS] = [10, 50, 200];
/** With fewer, noise passes the t-test more often than its level says. */
const LEAST_RUNS = 5;
/** Below this share of the variance, what is left is the least penalty's bias. */
export const EXACT = 1e-9;
/** As a share of a loss, a smaller lead is always a tie. */
export const SLIGHT = 0.01;
/** And a larger one never is. */
const WIDE = 0.25;

/** Where each of `count` nearly equal runs of rows starts and ends. */
export function runsOf(rows: number, count: number): [from: number, below: number][] {
  const length = Math.min(rows, count);
  return Array.from({ length }, (_, k) => [Math.floor((k * rows) / length), Math.floor(((k + 1) * rows) / length)]);
}

export function lossOf(targets: Float64Array, predictions: Float64Array | number, isSeries: boolean): Loss {
  const squares = targets.map(
    (target, i) => (target - (typeof predictions === 'number' ? predictions : predictions[i])) ** 2,
  );
  const runs = runsOf(targets.length, isSeries ? SERIES_RUNS : RUNS).map((run) => mean(squares.subarray(...run)));
  return { mean: mean(squares), runs: Float64Array.from(runs) };
}

function margin(runs: Float64Array, tail: number): number {
  const center = mean(runs);
  const variance = runs.reduce((total, value) => total + (value - center) ** 2, 0) / (runs.length - 1);
  return runs.length > 1 ? -studentQuantile(tail, runs.length - 1) * Math.sqrt(variance / runs.length) : Infinity;
}

/** Whether `rival`, with a `handicap` added, loses more than `winner` beyond a chance of `tail` (a paired t-test). */
export function isWorse(rival: Loss, winner: Loss, tail: number, handicap = 0): boolean {
  // A few squared errors differ in scale so much that the test would miss even a hundredfold lead. Theirs are relative.
  const leads = rival.runs.map((loss, k) => {
    const lead = loss + handicap - winner.runs[k];
    return rival.runs.length < FEW_RUNS && lead !== 0 ? lead / (loss + Math.abs(handicap) + winner.runs[k]) : lead;
  });
  return leads.length >= LEAST_RUNS && rival.mean + handicap > winner.mean && mean(leads) > margin(leads, tail);
}

/** Whether `rival` does about as well as `leader`, or better. `tail` is the t-test's, or `null` to allow only a slight lead. */
export function isTied(rival: Loss, leader: Loss, constant: Loss, tail: number | null): boolean {
  const slack = SLIGHT * leader.mean + EXACT * constant.mean;
  if (rival.mean <= leader.mean + slack) return true;
  return tail !== null && rival.mean <= (1 + WIDE) * leader.mean + slack && !isWorse(rival, leader, tail, -slack);
}

/** For the root mean squared error. It is taken on the logarithm, as squared errors are skewed. */
export function errorInterval(loss: Loss, confidence: number): Interval | null {
  const factor = Math.exp(margin(loss.runs, (1 - confidence) / 2) / (2 * loss.mean || 1));
  return factor < Infinity ? [Math.sqrt(loss.mean) / factor, Math.sqrt(loss.mean) * factor] : null;
}
