// The results of new models, matched by name to the items of a fitted one.

import { type Interval, type Label, type Matrix, type TableInput, TheoremkitError } from '@theoremkit/core';
import { damaged } from '@theoremkit/core/internal/model';
import { checkOptions, isRecord, type OptionRules, rule } from '@theoremkit/core/internal/options';
import { columnSource, findName } from '@theoremkit/core/internal/table';
import { plural, quote, quoteList } from '@theoremkit/core/internal/text';
import { columnFor, indexByName, nameKey, RESULT_RULES, type ResultColumns } from './columns.js';
import { rowOf } from './matrices.js';
import { type Results, readResults } from './read-results.js';
import { requireKnownOutcomes, requireSameScale } from './same-scale.js';
import { positiveLabels } from './scores.js';

/** How to read the results of new models. */
export interface NewResultOptions extends ResultColumns {
  /** They were scored as the known models were, even if they seem to have another scale or other labels. */
  sameScale?: boolean;
}

export const NEW_RESULT_RULES: OptionRules<NewResultOptions> = { ...RESULT_RULES, sameScale: rule.boolean };

/** The options that also hold for later tables: names, and not arrays of values. */
export function columnsToKeep({
  model,
  item,
  score,
  outcome,
  positive,
  embedding,
  ignore,
}: ResultColumns): ResultColumns {
  const names = Object.entries({ model, item, score, outcome }).filter(([, name]) => typeof name === 'string');
  const lists = Object.entries({ positive, embedding, ignore }).filter(([, value]) => value !== undefined);
  return structuredClone(Object.fromEntries([...names, ...lists]));
}

export function columnsFromJson(stored: unknown): ResultColumns {
  const isValid = ([name, value]: [string, unknown]): boolean =>
    Object.hasOwn(RESULT_RULES, name) && RESULT_RULES[name as keyof ResultColumns].accepts(value);
  if (isRecord(stored) && Object.entries(stored).every(isValid)) return columnsToKeep(stored);
  throw damaged('columns', 'the names of columns');
}

export interface NewResults extends Pick<Results, 'models' | 'warnings'> {
  /** The embeddings if the fit used them, and otherwise the scores, in the order of the items that were asked for. */
  readonly features: Matrix;
  /** How many of the known items the table has. */
  readonly itemCount: number;
}

interface Fitted {
  readonly columns: ResultColumns;
  readonly items: readonly Label[];
  readonly outcomes?: readonly string[];
  /** Of the known scores. */
  readonly range: Interval;
  /** Values for each item. */
  readonly width: number;
}

/** Reads `data` as the fit's table was read, as far as it has the same columns. It may be long where that was wide. */
export function readNew(
  data: TableInput,
  given: NewResultOptions,
  fitted: Fitted,
  wanted: readonly Label[],
): NewResults {
  checkOptions(given, NEW_RESULT_RULES);
  const known = indexByName(fitted.items);
  const isKnownItem = (name: Label): boolean => known.has(nameKey(name));
  const reading = followed(data, fitted.columns, given);
  const [yes, knownYes] = [reading, fitted.columns].map(({ positive }) => positiveLabels(positive ?? []));
  const isLabelledAlike = yes.length > 0 && JSON.stringify(yes) === JSON.stringify(knownYes);
  const results = readResults(data, { ...reading, needsNoScores: true, mayAllFail: isLabelledAlike, isKnownItem });
  const unknown = results.items.filter((item) => !isKnownItem(item));
  if (unknown.length > 0) {
    throw new TheoremkitError(
      'INVALID_DATA',
      `${plural(unknown.length, 'item is', 'items are')} unknown: ${quoteList(unknown, 5)}. The known items have names such as ${quoteList(fitted.items.slice(0, 3))}.`,
    );
  }
  const matrix = (results.embeddings ?? results.scores) as Matrix;
  const { width } = fitted;
  if (matrix.rows !== width * results.items.length) {
    throw new TheoremkitError(
      'SHAPE_MISMATCH',
      `Each result must have ${plural(width, 'number')}, as in the fit, but has ${matrix.rows / results.items.length}. Check \`embedding\`.`,
    );
  }
  if (!given.sameScale && !results.embeddings) {
    if (isLabelledAlike) requireKnownOutcomes(results.outcomes ?? [], fitted.outcomes ?? [], yes);
    requireSameScale(results.models, matrix, fitted.range);
  }
  const { columns } = matrix;
  const values = new Float64Array(wanted.length * width * columns).fill(NaN);
  const indexOf = indexByName(results.items);
  for (const [k, item] of wanted.entries()) {
    const at = indexOf.get(nameKey(item));
    if (at === undefined) continue;
    for (let d = 0; d < width; d++) values.set(rowOf(matrix, at * width + d), (k * width + d) * columns);
  }
  const { models, warnings, items } = results;
  if (models.length === 0) throw new TheoremkitError('INVALID_DATA', 'No row names its `model`.');
  const lost = `Left out ${plural(results.excludedRows, 'row')} without a model, an item or a result.`;
  return {
    models,
    warnings: results.excludedRows > 0 ? [...warnings, lost] : warnings,
    features: { rows: wanted.length * width, columns, values },
    itemCount: items.length,
  };
}

function followed(data: TableInput, fitted: ResultColumns, given: ResultColumns): ResultColumns {
  const source = columnSource(data);
  const ifThere = (name: unknown): string | undefined =>
    typeof name === 'string' ? findName(name, source.names) : undefined;
  const item = given.item ?? ifThere(fitted.item);
  const isWide = columnFor('item', item, source) === undefined;
  const scoring =
    (given.score ?? given.outcome) !== undefined
      ? { ...given, positive: given.positive ?? (given.outcome === undefined ? undefined : fitted.positive) }
      : {
          score: isWide ? undefined : ifThere(fitted.score),
          outcome: isWide ? undefined : ifThere(fitted.outcome),
          positive: given.positive ?? fitted.positive,
        };
  return {
    ...scoring,
    item,
    model: given.model ?? ifThere(fitted.model),
    embedding: given.embedding ?? fitted.embedding,
    ignore: given.ignore ?? fitted.ignore?.filter(ifThere),
  };
}

/** The `items` that a model lacks in its `features`. A missing result is never taken for 0. */
export function missingItems(features: Float64Array, items: readonly Label[]): Label[] {
  const width = features.length / items.length;
  return items.filter((_, k) => Number.isNaN(features[k * width]));
}

export interface Incomplete {
  readonly model: Label;
  readonly missing: readonly Label[];
}

export function incompleteError({ model, missing }: Incomplete, all: string, advice: string): TheoremkitError {
  return new TheoremkitError(
    'INVALID_DATA',
    `${quote(model)} is missing ${missing.length} of the ${all}: ${quoteList(missing, 8)}. ${advice}`,
  );
}
