import type { OrderedColumn } from '@theoremkit/core';
import { binStarts, DAY_MS, distinctValues } from '@theoremkit/core/internal';
import { type BinnedColumn, toBins } from './feature.js';
import { addByIndex } from './row-weights.js';

/** Bins at `ownCuts` if there are any. Otherwise one for each value if `maxBins` allows, or else of about equal weight. */
export function binOrdered(
  column: OrderedColumn,
  weights: Float64Array,
  maxBins: number,
  ownCuts: readonly number[] | undefined,
): BinnedColumn {
  const { name, kind } = column;
  const { values, indexOfRow } = distinctValues(column.values);
  const between = kind === 'date' ? dateBetween : numberBetween;
  const masses = (): Float64Array =>
    addByIndex(indexOfRow, weights, new Float64Array(values.length + 1)).subarray(0, -1);
  const cuts = ownCuts ?? binStarts(masses(), maxBins).map((start) => between(values[start - 1], values[start]));

  const missingBin = cuts.length + 1;
  const binOfValue = new Uint8Array(values.length + 1).fill(missingBin);
  for (let i = 0, bin = 0; i < values.length; i++) {
    while (bin < cuts.length && cuts[bin] <= values[i]) bin++;
    binOfValue[i] = bin;
  }
  return { feature: { name, kind, cuts, missingBin }, bins: toBins(indexOfRow, binOfValue) };
}

/** A cut with `below < cut ≤ above`: the midpoint, less the noise of binary arithmetic. */
function numberBetween(below: number, above: number): number {
  let middle = below / 2 + above / 2;
  // Next to an infinity the midpoint is astronomical, so stay near the finite neighbour.
  if (below === -Number.MAX_VALUE) middle = above === Number.MAX_VALUE ? 0 : above;
  else if (above === Number.MAX_VALUE) middle = below + Math.max(1, Math.abs(below));
  return [Number(middle.toPrecision(15)), middle].find((cut) => below < cut && cut <= above) ?? above;
}

/** A cut with `below < cut ≤ above`: the roundest time near the midpoint. */
function dateBetween(below: number, above: number): number {
  const rounded = [DAY_MS, 3_600_000, 60_000, 1000, 1].map((unit) => Math.round((below + above) / 2 / unit) * unit + 0);
  return rounded.find((cut) => below < cut && cut <= above) ?? above;
}
