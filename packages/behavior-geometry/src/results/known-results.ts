import { type Matrix, type TableInput, TheoremkitError } from '@theoremkit/core';
import { sum } from '@theoremkit/core/internal/numeric';
import { indicesWhere } from '@theoremkit/core/internal/table';
import { formatPercent, plural, quote, quoteList } from '@theoremkit/core/internal/text';
import { takeItems, takeModels } from './matrices.js';
import { type Reading, type Results, readResults } from './read-results.js';

/** What a fit made of its table. */
export interface ResultCounts {
  readonly models: number;
  readonly items: number;
  /** The results that known models lacked, which were filled with their items' means. */
  readonly filled: number;
  readonly rows: number;
  /** Those without a model, an item or a result. */
  readonly excludedRows: number;
  readonly warnings: readonly string[];
}

/**
 * The results to learn from, without models and items that have none. Gaps are counted, and left as NaN.
 * @param leastShare Models with less than this share of the median model's results are left out too.
 */
export function readKnown(
  data: TableInput,
  reading: Reading,
  fewestModels: number,
  leastShare = 0,
): Results & { counts: ResultCounts } {
  const read = readResults(data, reading);
  const cells = (read.scores ?? read.embeddings) as Matrix;
  const all = countResults(cells, read.items.length);
  const sizes = all.ofModel.filter((count) => count > 0).sort();
  const least = leastShare * sizes[(sizes.length - 1) >> 1];
  const sparse = indicesWhere(cells.columns, (k) => all.ofModel[k] > 0 && all.ofModel[k] < least);
  for (const k of sparse) for (let at = k; at < cells.values.length; at += cells.columns) cells.values[at] = NaN;
  const { ofModel, ofItem } = sparse.length > 0 ? countResults(cells, read.items.length) : all;
  const [models, items] = [ofModel, ofItem].map((counts) => indicesWhere(counts.length, (k) => counts[k] > 0));
  if (models.length < fewestModels) {
    const found = models.length > 0 ? `: ${quoteList(Array.from(models, (k) => read.models[k]))}` : '';
    throw new TheoremkitError(
      'INVALID_DATA',
      `Too few models: this takes at least ${fewestModels}, and the data has results for ${models.length}${found}. Add more, or name their column with \`model\`.`,
    );
  }
  if (sum(ofItem) === items.length) {
    throw new TheoremkitError('INVALID_DATA', 'No two models have a result on the same item. Check `item`.');
  }

  const warnings = [...read.warnings];
  if (sparse.length > 0) {
    warnings.push(
      `Left out ${plural(sparse.length, 'model')} whose results would mostly be filled in: ${quoteList(
        Array.from(sparse, (k) => read.models[k]),
        5,
      )}. Place such models on the saved map, which compares them on the items that they have.`,
    );
  }
  for (const [noun, labels, counts] of [
    ['model', read.models, all.ofModel],
    ['item', read.items, ofItem],
  ] as const) {
    const empty = labels.filter((_, k) => counts[k] === 0);
    if (empty.length > 0)
      warnings.push(`Left out ${plural(empty.length, noun)} without results: ${quoteList(empty, 5)}.`);
  }
  const filled = models.length * items.length - sum(ofModel);
  if (filled > 0) {
    const worst = models.reduce((a, b) => (ofModel[b] < ofModel[a] ? b : a));
    warnings.push(
      `Filled ${plural(filled, 'gap')} with the items' means, which makes models look more alike. ${quote(read.models[worst])} lacks the most: ${formatPercent(1 - ofModel[worst] / items.length)} of the items.`,
    );
  }
  const isWhole = models.length === read.models.length && items.length === read.items.length;
  const kept = (matrix: Matrix | undefined): Matrix | undefined =>
    isWhole || !matrix ? matrix : takeModels(takeItems(matrix, items, matrix.rows / read.items.length), models);
  const { rows, excludedRows, families } = read;
  return {
    ...read,
    models: Array.from(models, (k) => read.models[k]),
    items: Array.from(items, (k) => read.items[k]),
    families: families && Array.from(models, (k) => families[k]),
    scores: kept(read.scores),
    embeddings: kept(read.embeddings),
    counts: { models: models.length, items: items.length, filled, rows, excludedRows, warnings },
  };
}

function countResults({ rows, columns, values }: Matrix, items: number): Record<'ofModel' | 'ofItem', Int32Array> {
  const [ofModel, ofItem] = [new Int32Array(columns), new Int32Array(items)];
  for (let item = 0; item < items; item++) {
    const start = item * (rows / items) * columns;
    for (let model = 0; model < columns; model++) {
      if (Number.isNaN(values[start + model])) continue;
      ofModel[model]++;
      ofItem[item]++;
    }
  }
  return { ofModel, ofItem };
}
