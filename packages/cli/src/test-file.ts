import type { ColumnSchema } from '@theoremkit/core';
import type { ReadFlags } from './flags/read-flags.js';
import { type LabelledFile, readLabelled, type TrainingFlags } from './flags/training-flags.js';
import { inFile } from './in-file.js';
import type { Warn } from './output/terminal.js';

/** Reads a test file and measures something on it. Errors and warnings name the file. */
export function withTestFile<Result>(
  path: string,
  flags: TrainingFlags & ReadFlags,
  schema: readonly ColumnSchema[],
  warn: Warn,
  measure: (file: LabelledFile, warn: Warn) => Result | Promise<Result>,
): Promise<Result> {
  const warnOfFile: Warn = (texts) => warn(texts.map((text) => `${path}: ${text}`));
  return inFile(path, async () => measure(await readLabelled(path, flags, warnOfFile, schema), warnOfFile));
}
