// Recordings are cut before they are filtered, so neither a window nor a filter's tail crosses from training into test.

import type { Label } from '@theoremkit/core';
import type { Signals } from '../recording.js';

/** A range of samples, without its end. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

export interface Piece extends Span {
  readonly label: Label;
  /** Counts the events of a recording. A recording with one label is one trial. */
  readonly trial: number;
  /** The block that it is held out with, or {@link SHOT}. */
  readonly part: number;
}

export const BLOCKS = 4;
/** The part of a test session that joins the training. */
export const SHOT = -1;

/** As MNE and BrainVision mark artefacts. */
export const ARTEFACT: RegExp = /^bad[_ ]/i;
/** As EEGLAB and MNE mark a join. */
export const JOIN: RegExp = /^((bad|edge) )?boundary$/i;

export function lengthOf({ signals }: Signals): number {
  return signals[0]?.length ?? 0;
}

/** The events of `classes` in order of time, each ending where the next begins, so that no sample is in two. */
export function chosenEvents(
  recording: Signals,
  classes: readonly Label[] | undefined,
  eventSeconds: number | null,
  windowSeconds: number,
): Piece[] {
  const { events: all = [], sampleRate } = recording;
  const wanted = new Map(classes?.map((label) => [String(label), label]));
  let events = all.filter(({ label }) =>
    classes ? wanted.has(String(label)) : !ARTEFACT.test(String(label)) && !JOIN.test(String(label)),
  );
  // Beside events of several kinds that last, those that do not are responses or notes.
  const lasting = events.filter(({ duration = 0 }) => duration > 0);
  if (!classes && new Set(lasting.map(({ label }) => label)).size > 1) events = lasting;
  events = events.toSorted((a, b) => a.start - b.start);
  const starts = events.map(({ start }) => Math.round(start * sampleRate));
  return events.map(({ label, duration }, trial) => {
    const end = starts[trial] + Math.round((eventSeconds ?? (duration || windowSeconds)) * sampleRate);
    const from = Math.max(0, starts[trial]);
    const to = Math.max(from, Math.min(end, starts[trial + 1] ?? Infinity, lengthOf(recording)));
    return { from, to, label: wanted.get(String(label)) ?? label, trial, part: 0 };
  });
}

/** Many trials go whole into blocks, in order of time. Of few, each is cut into equal pieces. */
export function inBlocks(trials: readonly Piece[], windowLength: number): Piece[] {
  const canBeCut = trials.every(({ from, to }) => to - from >= BLOCKS * windowLength);
  if (trials.length >= 2 * BLOCKS || (trials.length > 1 && !canBeCut)) {
    return trials.map((trial, i) => ({ ...trial, part: Math.floor((BLOCKS * i) / trials.length) }));
  }
  return trials.flatMap((trial) => {
    const size = Math.floor((trial.to - trial.from) / BLOCKS);
    return Array.from({ length: BLOCKS }, (_, part) => ({
      ...trial,
      from: trial.from + part * size,
      to: trial.from + (part + 1) * size,
      part,
    }));
  });
}

/** Cuts off each label's first `shots` windows. `taken` counts them, over the recordings of one session. */
export function withShots(
  trials: readonly Piece[],
  shots: number,
  taken: Map<Label, number>,
  { length, step }: { length: number; step: number },
): Piece[] {
  return trials.flatMap((trial) => {
    const already = taken.get(trial.label) ?? 0;
    const count = Math.min(shots - already, Math.floor((trial.to - trial.from - length) / step) + 1);
    if (count <= 0) return [trial];
    taken.set(trial.label, already + count);
    const cut = trial.from + length + (count - 1) * step;
    return [{ ...trial, to: cut, part: SHOT }, ...(trial.to - cut >= length ? [{ ...trial, from: cut }] : [])];
  });
}
