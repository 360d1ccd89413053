import { type ColumnSchema, TheoremkitError } from '@theoremkit/core';
import { asCategorical, formatCount, quote } from '@theoremkit/core/internal';
import type { ReadFlags } from '../flags/read-flags.js';
import { type LabelledFile, readLabelled, type TrainingFlags } from '../flags/training-flags.js';
import { inFile } from '../in-file.js';
import type { Warn } from '../output/terminal.js';

const MOST_CLASSES = 4096;

/** The confusion matrix has a limit, and it is better met before a long fit than after. */
export function checkClassCount({ table, columns: { target } }: LabelledFile): void {
  const { length } = asCategorical(table.column(target)).categories;
  if (length <= MOST_CLASSES) return;
  throw new TheoremkitError(
    'LIMIT_EXCEEDED',
    `The \`target\` ${quote(target)} has ${formatCount(length)} different values, too many for classes. For a quantity, give a formula such as ${quote(`${target} > 100`)}.`,
  );
}

/** The training columns that a test file needs, so that each is read as it was, whatever that file alone would suggest. */
export function trainingSchema(features: readonly ColumnSchema[], training: LabelledFile): ColumnSchema[] {
  const used = new Set([...features.map(({ name }) => name), ...training.sources]);
  return training.table.columns.filter(({ name }) => used.has(name));
}

/** Reads a test file and measures something on it. Errors and warnings name the file. */
export function withTestFile<Result>(
  path: string,
  flags: TrainingFlags & ReadFlags,
  schema: readonly ColumnSchema[],
  warn: Warn,
  measure: (file: LabelledFile, warn: Warn) => Result,
): Promise<Result> {
  const warnOfFile: Warn = (texts) => warn(texts.map((text) => `${path}: ${text}`));
  return inFile(path, async () => measure(await readLabelled(path, flags, warnOfFile, schema), warnOfFile));
}
