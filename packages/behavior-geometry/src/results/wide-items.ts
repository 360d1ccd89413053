// Tells the items of a wide table from the other columns that leaderboards carry.

import { type Column, type Positive, Table, TheoremkitError } from '@theoremkit/core';
import { asCategorical, type ColumnSource, customaryYes, labelToNumber } from '@theoremkit/core/internal/table';
import { plural, quote, quoteList } from '@theoremkit/core/internal/text';
import { flagsOf, labelsIn, positiveLabels, readUnlabelled } from './scores.js';

/** These say which run a row is, so leaving them out needs no warning. */
const BOOKKEEPING = /^(family|fold|split|try|attempt|run|seed|index)$/i;
const SUMMARY = /^(average|avg|mean|total|overall|score|accuracy|rank|params|parameters|size)$/i;

export interface WideItems {
  readonly names: readonly string[];
  /** Each item's scores, by row. */
  readonly scores: readonly Float64Array[];
  /** The labels in the items' cells, if `positive` was given. */
  readonly outcomes?: readonly string[];
  readonly warnings: readonly string[];
}

export function wideItems(
  source: ColumnSource,
  others: readonly unknown[],
  positive: Positive | undefined,
  isKnown?: (name: string) => boolean,
): WideItems {
  const all = source instanceof Table ? source.columns : undefined;
  const candidates = source.names.flatMap((name, j) =>
    others.includes(name) || (BOOKKEEPING.test(name) && !isKnown?.(name)) ? [] : [all?.[j] ?? source.column(name)],
  );
  const yes = positive === undefined ? undefined : positiveLabels(positive);
  const isItem = yes ? holdsOutcomes(candidates, new Set(yes), isKnown !== undefined) : holdsScores;
  const items = new Set(
    candidates.filter((column) => isKnown?.(column.name) || (!SUMMARY.test(column.name) && isItem(column))),
  );
  const omitted = candidates.filter((column) => !items.has(column)).map(({ name }) => name);
  const names = [...items].map(({ name }) => name);
  const scores = [...items].map((column) => (yes ? flagsOf(column, yes) : readUnlabelled(column)));
  if (!isKnown) refuseStrays(names, scores);
  const warning = `Left out ${plural(omitted.length, 'column')} that did not look like items: ${quoteList(omitted, 5)}.`;
  return { names, scores, outcomes: yes && labelsIn([...items]), warnings: omitted.length > 0 ? [warning] : [] };
}

/** Some number is enough, so that a stray word among scores is an error and not a lost item. */
function holdsScores(column: Column): boolean {
  if (column.kind !== 'categorical') return column.kind === 'numeric';
  return column.categories.some((label) => !Number.isNaN(labelToNumber(label)) || customaryYes([label]));
}

/** An item that no model passed is known by sharing its labels with one that some did. */
function holdsOutcomes(
  columns: readonly Column[],
  yes: ReadonlySet<string>,
  mayAllFail: boolean,
): (column: Column) => boolean {
  const labelsOf = (column: Column): string[] => asCategorical(column).categories.map(String);
  const outcomes = new Set(
    columns.flatMap((column) => (labelsOf(column).some((x) => yes.has(x)) ? labelsOf(column) : [])),
  );
  if (outcomes.size > 0 || mayAllFail) return (column) => labelsOf(column).some((label) => outcomes.has(label));

  throw new TheoremkitError('INVALID_OPTION', `No cell has the \`positive\` value ${quoteList([...yes])}.`);
}

/** A model's size or year, taken for an item, would outweigh all the real ones. */
function refuseStrays(names: readonly string[], scores: readonly Float64Array[]): void {
  const sizes = scores.map((own) => own.reduce((most, score) => Math.max(most, Math.abs(score) || 0), 0));
  const usual = sizes.toSorted((a, b) => a - b)[Math.floor(0.9 * (sizes.length - 1))];
  const stray = sizes.findIndex((size) => size > (usual <= 1 ? 1 : 10 * usual));
  if (stray < 0 || usual === 0) return;
  throw new TheoremkitError(
    'INVALID_DATA',
    `Column ${quote(names[stray])} reaches ${sizes[stray]}, while most items stay within ${usual}. If it is not an item, name it in \`ignore\`; if it is, put it on their scale.`,
  );
}
