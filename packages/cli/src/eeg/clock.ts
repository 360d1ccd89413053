// A table's column of times gives its rate and its pauses.

import type { Table } from '@theoremkit/core';

export interface Clock {
  readonly column: string;
  /** Absent if the times do not settle it. */
  readonly sampleRate?: number;
  /** The rows that follow a pause. */
  readonly resumed: readonly number[];
}

const TIME = /^(?:t|times?|time[ _]?stamps?|seconds)(?:[ _]*[([]?(s|secs?|seconds|ms)[)\]]?)?$/i;
/** Longer than the jitter of a wireless headset's timestamps. */
const PAUSE_SECONDS = 0.25;
/** Steps of 1 or 4 could be samples or milliseconds. Only in seconds are they this small. */
const LONGEST_STEP = 0.05;
const HIGHEST_RATE = 10_000;

export function readClock(table: Table): Clock | undefined {
  const column = table.columns.find(({ name }) => TIME.test(name.trim()));
  if (column === undefined) return undefined;
  if (column.kind !== 'numeric') return { column: column.name, resumed: [] };
  const unit = TIME.exec(column.name.trim())?.[1]?.toLowerCase() === 'ms' ? 0.001 : 1;
  const times = column.values;
  const steps = Array.from(times.slice(1), (time, row) => (time - times[row]) * unit);
  const steady = steps.filter((step) => Math.abs(step) <= PAUSE_SECONDS);
  const rate = steady.length / steady.reduce((a, b) => a + b, 0);
  if (steady.length < steps.length / 2 || !(rate >= 1 / LONGEST_STEP && rate <= HIGHEST_RATE)) {
    return { column: column.name, resumed: [] };
  }
  // Rounded or jittery times must give every file of a study the same rate.
  const sampleRate = Math.abs(rate / Math.round(rate) - 1) < 0.002 ? Math.round(rate) : Number(rate.toPrecision(4));
  const resumed = steps.flatMap((step, row) => (Math.abs(step) > PAUSE_SECONDS ? [row + 1] : []));
  return { column: column.name, sampleRate, resumed };
}
