// The calls of the command `predict`.
import { type Label, Table, TheoremkitError } from '@theoremkit/core';
import { unseenCategoryWarnings } from '@theoremkit/core/internal/model';
import { sum } from '@theoremkit/core/internal/numeric';
import { findName } from '@theoremkit/core/internal/table';
import { formatCount, formatPercent, formatQuantity, plural, quote, quoteList } from '@theoremkit/core/internal/text';
import { writeCsv } from '@theoremkit/io';
import { usedWarnings, withAdded } from '@theoremkit/io/internal/use';
import { Tree } from '@theoremkit/splinter-trees';
import { inPageWords } from './inputs.js';
import type { Jobs, OnProgress } from './jobs.js';
import { type Model, openModel, readingIn } from './models.js';
import { readModel, readSource } from './read.js';

const [ROWS_SHOWN, CLASSES_NAMED] = [10, 5];

/** The rows as they were written, with a prediction and, from a tree of two classes or of risks, the probabilities. */
export async function predictFile(
  { file, options, model: json }: Jobs['predict']['input'],
  onProgress: OnProgress,
): Promise<Jobs['predict']['output']> {
  const another = await readModel(file);
  if (another) return another;
  const model = openModel(json);
  const { missing = [], exactText, ...conventions } = readingIn(json);
  const asInTraining = {
    conventions,
    missing: [...missing, ...(options.missing ?? [])],
    exactText: options.exactText ?? exactText,
  };
  const read = await readSource(
    file,
    { ...options, ...asInTraining, schema: model.features, keepText: true },
    onProgress,
  );
  const { table, text = table } = read;
  const needs = model.features.map(({ name }) => name);
  const absent = needs.filter((name) => findName(name, table.names) === undefined);
  if (absent.length > 0) {
    const message = `The model needs ${quoteList(absent, 30)}, but the columns are ${quoteList(table.names, 30)}.`;
    throw new TheoremkitError('UNKNOWN_COLUMN', message);
  }

  const prediction: Label[] = model.predict(table);
  const chances = probabilities(model, table);
  const added = Table.from({ ...chances, prediction });
  const all = withAdded(text, added);
  const unseen = unseenCategoryWarnings(table, model.features);
  const first = all.table.take(Int32Array.from({ length: Math.min(ROWS_SHOWN, table.rowCount) }, (_, row) => row));
  const own = first.columns.slice(0, text.columns.length);
  // Of two probabilities, one says it all.
  const positive = (model instanceof Tree ? model.positive : null) ?? model.classes[1];
  const yes = `probability_${positive}`;
  const isRisk = model instanceof Tree && model.loss === 'brier' && model.classes.length === 2;
  const front = added.names.length === 3 ? [yes] : added.names.slice(0, -1);
  return {
    summary: `For the ${plural(table.rowCount, 'row')} of ${file.name}, ${isRisk ? describeRisks(positive, chances[yes]) : ''}${summarise(model, prediction)}`,
    csv: forSpreadsheets([...writeCsv(all.table, { decimal: read.conventions.decimal })]),
    first: {
      columns: [...['prediction', ...front].map((name) => first.column(name)), ...own],
      rowCount: first.rowCount,
    },
    warnings: inPageWords({ warnings: [...usedWarnings(read, needs), ...unseen] }, all),
  };
}

function probabilities(model: Model, table: Table): Record<string, number[]> {
  if (!(model instanceof Tree) || model.loss === 'squared') return {};
  if (model.classes.length > 2 && model.loss !== 'brier') return {};
  const rows = model.predictProba(table);
  return Object.fromEntries(model.classes.map((label, c) => [`probability_${label}`, rows.map((row) => row[c])]));
}

/** Alone, the prediction of a rare risk can be a no in every row, which would read as no cases to come. */
function describeRisks(positive: Label, risks: readonly number[]): string {
  const sorted = Float64Array.from(risks).sort();
  const [mean, most] = [sum(sorted) / sorted.length, sorted[sorted.length - 1]].map((risk) => formatPercent(risk));
  return `the risk of ${quote(String(positive))} averages ${mean} and reaches ${most}; `;
}

function summarise(model: Model, predictions: readonly Label[]): string {
  const start = `the prediction of ${quote(model.target)}`;
  if (model instanceof Tree && model.loss === 'squared') {
    const sorted = Float64Array.from(predictions as number[]).sort();
    return `${start} runs from ${formatQuantity(sorted[0])} to ${formatQuantity(sorted[sorted.length - 1])}.`;
  }
  const counts = new Map<Label, number>();
  for (const label of predictions) counts.set(label, (counts.get(label) ?? 0) + 1);
  const named = [...counts]
    .sort(([, a], [, b]) => b - a)
    .slice(0, CLASSES_NAMED)
    .map(
      ([label, rows]) =>
        `${quote(String(label))} in ${formatCount(rows)} (${formatPercent(rows / predictions.length)})`,
    );
  return `${start} is ${named.join(', ')}${counts.size > CLASSES_NAMED ? ' and others' : ''}.`;
}

/** Excel takes a file without a byte-order mark for its own code page, which garbles all but ASCII. */
function forSpreadsheets(chunks: string[]): Blob {
  const isAscii = chunks.every((chunk) => /^\p{ASCII}*$/u.test(chunk));
  return new Blob(isAscii ? chunks : ['\uFEFF', ...chunks], { type: 'text/csv' });
}
