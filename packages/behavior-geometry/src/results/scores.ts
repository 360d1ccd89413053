import { type Column, type Positive, TheoremkitError } from '@theoremkit/core';
import {
  asCategorical,
  asNumbers,
  asYesNo,
  customaryYes,
  labelToNumber,
  MISSING_CODE,
} from '@theoremkit/core/internal/table';
import { quote, quoteList } from '@theoremkit/core/internal/text';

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

/** As `readScores`, where `positive` could have been given. */
export function readUnlabelled(column: Column): Float64Array {
  const labels = column.kind === 'categorical' && !customaryYes(column.categories) ? labelsIn([column]) : [];
  if (labels.length === 0 || labels.some((label) => !Number.isNaN(labelToNumber(label)))) return readScores(column);
  throw new TheoremkitError(
    'INVALID_DATA',
    `Column ${quote(column.name)} has labels and not numbers: ${quoteList(labels, 5)}. Give \`positive\`, the ones that score 1.`,
  );
}

/** The labels that occur, as text. */
export function labelsIn(columns: readonly Column[]): string[] {
  const labels = new Set<string>();
  for (const { codes, categories } of columns.map((column) => asCategorical(column))) {
    for (const code of new Set(codes)) if (code !== MISSING_CODE) labels.add(String(categories[code]));
  }
  return [...labels].sort();
}

export function positiveLabels(positive: Positive): string[] {
  return [positive].flat().map(String).sort();
}

/** 1 for the labels in `yes`, which need not occur. */
export function flagsOf(column: Column, yes: readonly string[]): Float64Array {
  const { codes, categories } = asCategorical(column);
  const flags = categories.map((label) => Number(yes.includes(String(label))));
  return Float64Array.from(codes, (code) => (code === MISSING_CODE ? NaN : flags[code]));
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
