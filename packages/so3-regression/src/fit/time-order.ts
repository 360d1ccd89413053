// A random split flatters a time series, since each held-out row has its neighbours among the training rows. Holding out
// the tail harms rows that are sorted or scan a grid, since it then lies outside the training rows. This tells them apart.
import { type ColumnSource, pick } from '@theoremkit/core/internal/table';
import type { Reading } from '../input/read-rotations.js';
import { relative } from '../rotation/matrices.js';
import type { Sample } from '../sample.js';

export interface TimeOrder {
  /** The sample's rows, earliest first. */
  readonly order: Int32Array;
  /** `null` if that is the order in which they came. */
  readonly timeColumn: string | null;
  readonly isSeries: boolean;
  /** The rows scan a grid, in even steps. */
  readonly isGrid: boolean;
}

const CLOCK = /^(date_?)?time(_?stamp)?(?![a-z])|^date$/i;
/** These may also be a temperature or a row number, so they count only if the orientations bear them out. */
const COUNTER = /^(t|ts|step|timestep|frame|stamp|secs?|seconds)(?![a-z0-9])/i;
const PROBES = 2000;

export function timeOrderOf(sample: Sample & Reading & { target: string }, source: ColumnSource): TimeOrder {
  const { bodies } = sample;
  const given = new Int32Array(sample.count).map((_, row) => row);
  const anyBody = (holds: typeof isScan, order: Int32Array): boolean =>
    sample.columns.some((_, body) => holds(sample.matrices, (i) => 9 * (order[i] * bodies + body), sample.count));

  for (const name of source.names) {
    const times = name !== sample.target && timesIn(source, name, sample.rows);
    if (!times) continue;
    const order = given.toSorted((a, b) => times[a] - times[b]);
    // A clock that restarts in each run would interleave the runs.
    const isDistinct = order.filter((row, i) => times[row] === times[order[i - 1]]).length < sample.count / 4;
    const isSeries = isDistinct && (anyBody(isPath, order) || (CLOCK.test(name) && isSorted(times, given)));
    if (isSeries && !anyBody(isScan, order)) return { order, timeColumn: name, isSeries, isGrid: false };
  }
  // Sorting makes a path of orientations that have one degree of freedom.
  const wasSorted = [sample.targets, ...sample.columns.flat()].some((values) => isSorted(values, given));
  const isGrid = anyBody(isScan, given);
  return { order: given, timeColumn: null, isSeries: !wasSorted && !isGrid && anyBody(isPath, given), isGrid };
}

function timesIn(source: ColumnSource, name: string, rows: Int32Array): Float64Array | undefined {
  if (!CLOCK.test(name) && !COUNTER.test(name)) return undefined;
  try {
    const column = source.column(name);
    const times = column.kind === 'categorical' ? undefined : pick(column.values, rows);
    return times?.some(Number.isNaN) ? undefined : times;
  } catch {
    // The caller did not name this column, so it may hold anything.
    return undefined;
  }
}

/** The last quarter of the rows or, if the bodies have come to rest by then, of their motion. Any model fits a rest. */
export function tailStart({ bodies, count, matrices }: Sample): number {
  const travelled = new Float64Array(count);
  for (let at = 9 * bodies; at < matrices.length; at += 9) {
    const row = Math.floor(at / (9 * bodies));
    travelled[row] = (travelled[row] || travelled[row - 1]) + Math.sqrt(squaredStep(matrices, at - 9 * bodies, at));
  }
  const [quarter, whole] = [count - (count >> 2), travelled[count - 1]];
  if (travelled[quarter - 1] <= 0.9 * whole) return quarter;
  return Math.max(
    count >> 2,
    travelled.findIndex((distance) => distance > 0.75 * whole),
  );
}

function isSorted(values: Float64Array, order: Int32Array): boolean {
  const direction = Math.sign(values[order[order.length - 1]] - values[order[0]]);
  return direction !== 0 && order.every((row, i) => i === 0 || direction * (values[row] - values[order[i - 1]]) >= 0);
}

type Locate = (i: number) => number;

function squaredStep(matrices: Float64Array, a: number, b: number): number {
  let total = 0;
  for (let k = 0; k < 9; k++) total += (matrices[a + k] - matrices[b + k]) ** 2;
  return total;
}

/** On a path, the next row is much nearer than one a little further on. In sorted or grouped rows, both are alike. */
function isPath(matrices: Float64Array, at: Locate, count: number): boolean {
  const variogram = (lag: number): number => {
    let total = 0;
    for (let i = lag; i < count; i++) total += squaredStep(matrices, at(i - lag), at(i));
    return total / (count - lag);
  };
  // Two lags, in case one is a period of the motion.
  const lag = Math.max(3, Math.round(count / 50));
  return variogram(1) < Math.max(variogram(lag), variogram(Math.round(1.618 * lag))) / 2;
}

/** In a scan of a grid, most steps are of one size and repeat the one before. */
function isScan(matrices: Float64Array, at: Locate, count: number): boolean {
  const both = new Float64Array(18);
  const [before, after] = [both.subarray(0, 9), both.subarray(9)];
  const probes = Math.min(count - 2, PROBES);
  const start = (count - 2 - probes) >> 1;
  const repeated: number[] = [];
  for (let i = start; i < start + probes; i++) {
    const step = squaredStep(matrices, at(i), at(i + 1));
    // Steps of different sizes cannot repeat, and that is quicker to see.
    if (Math.abs(squaredStep(matrices, at(i + 1), at(i + 2)) - step) > 0.03 * step) continue;
    relative(matrices, at(i), matrices, at(i + 1), before);
    relative(matrices, at(i + 1), matrices, at(i + 2), after);
    if (step > 1e-12 && squaredStep(both, 0, 9) < 1e-4 * step) repeated.push(step);
  }
  const usual = repeated.sort((a, b) => a - b)[repeated.length >> 1];
  return repeated.filter((step) => Math.abs(step - usual) < 0.01 * usual).length >= 0.45 * probes && probes > 0;
}
