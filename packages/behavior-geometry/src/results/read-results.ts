// A long or wide table as a matrix of items by models. O(rows).

import { type ColumnOption, type Label, type Matrix, type TableInput, TheoremkitError } from '@theoremkit/core';
import {
  type ColumnSource,
  columnSource,
  MISSING_CODE,
  requireName,
  resolveColumn,
} from '@theoremkit/core/internal/table';
import { formatCount, plural, quote, quoteList } from '@theoremkit/core/internal/text';
import { columnFor, type Names, namesOr, type ResultColumns, readNames } from './columns.js';
import { readEmbeddings } from './embeddings.js';
import { flagsOf, labelsIn, positiveLabels, readOutcomes, readUnlabelled } from './scores.js';
import { wideItems } from './wide-items.js';

const MOST_CELLS = 250_000_000;
const UNNAMED_MODEL = 'new model';

/** Each model is a column. Repeated attempts are averaged, and NaN is a gap. */
export interface Results {
  readonly models: readonly Label[];
  readonly items: readonly Label[];
  /** A row for each item. Absent if only embeddings were wanted. */
  readonly scores?: Matrix;
  /** Consecutive rows for each item, one for each coordinate. */
  readonly embeddings?: Matrix;
  /** Of each model, if the table has them. */
  readonly families?: readonly (Label | null)[];
  /** The labels that `positive` turned into scores. */
  readonly outcomes?: readonly string[];
  readonly rows: number;
  readonly excludedRows: number;
  readonly warnings: readonly string[];
}

export interface Reading extends ResultColumns {
  family?: ColumnOption;
  /** Embeddings are enough. */
  needsNoScores?: boolean;
  /** `positive` is that of a fit, so it is no mistake if no row has it. */
  mayAllFail?: boolean;
  /** For the columns of a wide table, where a row or two would say too little. */
  isKnownItem?: (name: string) => boolean;
}

export function readResults(data: TableInput, reading: Reading): Results {
  const source = columnSource(data);
  if (source.rowCount === 0) throw new TheoremkitError('INVALID_DATA', 'The data has no rows.');
  if (reading.score !== undefined && reading.outcome !== undefined) {
    throw new TheoremkitError('INVALID_OPTION', 'Give `score` or `outcome`, not both.');
  }
  const item = columnFor('item', reading.item, source);
  const family = columnFor('family', reading.family, source);
  const model =
    columnFor('model', reading.model, source) ?? (item === undefined ? rowLabels(source, reading) : undefined);
  const models = namesOr(UNNAMED_MODEL, source, model, 'model');
  const cells =
    item === undefined
      ? readWide(source, models, { ...reading, model, family })
      : readLong(data, source, models, readNames(source, item, 'item'), reading);
  return {
    ...cells,
    models: models.labels,
    families: family === undefined ? undefined : familiesOf(models, readNames(source, family, 'family')),
    excludedRows: source.rowCount - cells.rows,
  };
}

type Cells = Pick<Results, 'items' | 'scores' | 'embeddings' | 'outcomes' | 'rows' | 'warnings'>;

function readLong(data: TableInput, source: ColumnSource, models: Names, items: Names, reading: Reading): Cells {
  const vectors = reading.embedding === undefined ? undefined : readEmbeddings(data, source, reading.embedding);
  const embedded = vectors && average(models, items, vectors);
  if (embedded && reading.needsNoScores) {
    return { items: items.labels, embeddings: embedded.matrix, rows: embedded.rows, warnings: [] };
  }
  const { outcome, positive } = reading;
  const name = outcome ?? columnFor('score', reading.score, source);
  if (name === undefined) {
    throw new TheoremkitError(
      'UNKNOWN_COLUMN',
      `Name the column of results with \`score\` or \`outcome\`. The columns are ${quoteList(source.names, 30)}.`,
    );
  }
  const column = resolveColumn(source, name, outcome === undefined ? 'score' : 'outcome');
  const { values, warnings } =
    outcome === undefined && positive === undefined
      ? { values: readUnlabelled(column), warnings: [] }
      : positive !== undefined && reading.mayAllFail
        ? { values: flagsOf(column, positiveLabels(positive)), warnings: [] }
        : readOutcomes(column, positive);
  const { matrix, rows } = average(models, items, [values]);
  const outcomes = positive === undefined ? undefined : labelsIn([column]);
  return { items: items.labels, scores: matrix, embeddings: embedded?.matrix, outcomes, rows, warnings };
}

function average(models: Names, items: Names, layers: readonly Float64Array[]): { matrix: Matrix; rows: number } {
  const [columns, width] = [models.labels.length, layers.length];
  const matrix = emptyMatrix(items.labels.length * width, columns);
  const { values } = matrix;
  const attempts = new Uint32Array(items.labels.length * columns);
  const [modelCodes, itemCodes, first] = [models.codes, items.codes, layers[0]];
  let rows = 0;
  for (let row = 0; row < first.length; row++) {
    const model = modelCodes[row];
    const item = itemCodes[row];
    if (model === MISSING_CODE || item === MISSING_CODE || Number.isNaN(first[row])) continue;
    attempts[item * columns + model]++;
    for (let k = 0; k < width; k++) values[(item * width + k) * columns + model] += layers[k][row];
    rows++;
  }
  for (let i = 0; i < matrix.rows; i++) {
    const start = Math.floor(i / width) * columns;
    // 0/0 marks the gaps.
    for (let model = 0; model < columns; model++) values[i * columns + model] /= attempts[start + model];
  }
  return { matrix, rows };
}

function readWide(source: ColumnSource, models: Names, reading: Reading): Cells {
  const { model, family, ignore = [], score, outcome, embedding, positive } = reading;
  const others = [
    ...Object.entries({ model, family }).map(
      ([option, name]) => typeof name === 'string' && requireName(name, source.names, option),
    ),
    ...ignore.map((name) => requireName(name, source.names, 'ignore')),
  ];
  const hasRepeats = models.labels.length < source.rowCount;
  const looksLong =
    (score ?? outcome ?? embedding) !== undefined || (hasRepeats && columnFor('score', undefined, source));
  const found = looksLong ? undefined : wideItems(source, others, positive, reading.isKnownItem);
  if (!found || found.names.length === 0) {
    throw new TheoremkitError(
      'UNKNOWN_COLUMN',
      `Name the column of items with \`item\`, or give each item a column: of numbers, or of labels with \`positive\`. The columns are ${quoteList(source.names, 30)}.`,
    );
  }
  const columns = models.labels.length;
  const scores = emptyMatrix(found.names.length, columns);
  const attempts = new Uint32Array(columns);
  const isUsed = new Uint8Array(source.rowCount);
  for (const [item, own] of found.scores.entries()) {
    const totals = scores.values.subarray(item * columns, (item + 1) * columns);
    attempts.fill(0);
    for (let row = 0; row < own.length; row++) {
      const code = models.codes[row];
      if (code === MISSING_CODE || Number.isNaN(own[row])) continue;
      totals[code] += own[row];
      attempts[code]++;
      isUsed[row] = 1;
    }
    for (let code = 0; code < columns; code++) totals[code] /= attempts[code];
  }
  return {
    items: found.names,
    scores,
    outcomes: found.outcomes,
    rows: isUsed.reduce((a, b) => a + b, 0),
    warnings: found.warnings,
  };
}

/** pandas and spreadsheets put the names first, under any heading or none. */
function rowLabels(source: ColumnSource, { isKnownItem }: Reading): string | undefined {
  if (source.names.length === 0 || isKnownItem?.(source.names[0])) return undefined;
  const first = source.column(source.names[0]);
  const isText = first.kind === 'categorical' && first.categories.every((label) => typeof label === 'string');
  return isText && first.categories.length > source.rowCount / 2 ? first.name : undefined;
}

function emptyMatrix(rows: number, columns: number): Matrix {
  if (rows * columns <= MOST_CELLS) return { rows, columns, values: new Float64Array(rows * columns) };
  throw new TheoremkitError(
    'LIMIT_EXCEEDED',
    `${plural(columns, 'model')} with ${plural(rows, 'value')} each are over the limit of ${formatCount(MOST_CELLS)}. Check \`model\` and \`item\`.`,
  );
}

export function familiesOf(models: Names, families: Names): (Label | null)[] {
  const familyOf = new Int32Array(models.labels.length).fill(MISSING_CODE);
  for (let row = 0; row < models.codes.length; row++) {
    const model = models.codes[row];
    const family = families.codes[row];
    if (model === MISSING_CODE || family === MISSING_CODE || familyOf[model] === family) continue;
    if (familyOf[model] !== MISSING_CODE) {
      const both = [familyOf[model], family].map((code) => quote(families.labels[code])).join(' and ');
      throw new TheoremkitError(
        'INVALID_DATA',
        `Each model has one \`family\`, but by row ${row + 1}, ${quote(models.labels[model])} has ${both}.`,
      );
    }
    familyOf[model] = family;
  }
  return Array.from(familyOf, (code) => families.labels[code] ?? null);
}
