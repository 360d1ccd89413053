import { type Column, type Positive, TheoremkitError } from '@theoremkit/core';
import { asCategorical, asNumbers, asYesNo, customaryYes } from '@theoremkit/core/internal/table';
import { quote } from '@theoremkit/core/internal/text';

/** A column as finite numbers, with NaN for missing. Yes and no are 1 and 0. */
export function readScores(column: Column): Float64Array {
  if (column.kind === 'categorical' && customaryYes(column.categories)) return readFlags(column, undefined).values;
  const values = asNumbers(column);
  const row = Math.max(values.indexOf(Infinity), values.indexOf(-Infinity));
  if (row < 0) return values;
  throw new TheoremkitError(
    'INVALID_DATA',
    `Column ${quote(column.name)} must hold finite numbers, but row ${row + 1} has ${values[row]}.`,
  );
}

/** 1 where the outcome is `positive`, and otherwise 0. Without `positive`, numbers from 0 to 1 are shares of an event. */
export function readOutcomes(
  column: Column,
  positive: Positive | undefined,
): { values: Float64Array; warnings: readonly string[] } {
  const isShare = positive === undefined && column.kind === 'numeric' && !column.values.some((x) => x < 0 || x > 1);
  return isShare ? { values: column.values, warnings: [] } : readFlags(column, positive);
}

function readFlags(column: Column, positive: Positive | undefined): ReturnType<typeof readOutcomes> {
  const { flags, warnings } = asYesNo(asCategorical(column), positive);
  return { values: new Float64Array(flags).map((flag) => (flag < 0 ? NaN : flag)), warnings };
}
