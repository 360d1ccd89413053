import { basename } from 'node:path';
import type { ColumnSchema } from '@theoremkit/core';
import type { Evaluation, Tree } from '@theoremkit/splinter-trees';
import type { Command } from 'commander';
import { addReadFlags, type ReadFlags } from '../flags/read-flags.js';
import { addTrainingFlags, type LabelledFile, readLabelled, type TrainingFlags } from '../flags/training-flags.js';
import { addTreeFlags, type TreeFlags, treeOptions } from '../flags/tree-flags.js';
import { inFile } from '../in-file.js';
import { checkOutputs, saveOutput } from '../output/files.js';
import type { Terminal } from '../output/terminal.js';

interface Flags extends TrainingFlags, TreeFlags, ReadFlags {
  test?: string;
  save?: string;
  html?: string;
  json?: boolean;
}

export function addTreeCommand(program: Command, terminal: Terminal): void {
  const command = program
    .command('tree')
    .description('fit a small decision tree')
    .argument('<file>', 'CSV, TSV, JSON, JSON Lines, xlsx, Parquet or LIBSVM, gzipped or not; - for standard input');
  addTrainingFlags(command)
    .optionsGroup('Results:')
    .option('--test <file>', 'measure the tree on these rows too')
    .option('--save <model>', 'save the tree as JSON, for predict and export')
    .option('--html <file>', 'write a report with the drawn tree')
    .option('--json', 'print the result as JSON');
  addReadFlags(addTreeFlags(command)).action((file: string, flags: Flags) => run(file, flags, terminal));
}

async function run(file: string, flags: Flags, terminal: Terminal): Promise<void> {
  checkOutputs({ save: flags.save, html: flags.html }, [file, flags.test]);
  const [{ fitTree }, { treeResultToHtml, treeResultToText }, data] = await Promise.all([
    import('@theoremkit/splinter-trees'),
    import('@theoremkit/report'),
    readLabelled(file, flags),
  ]);
  terminal.warn(data.warnings);
  const fit = fitTree(data.table, { ...data.columns, ...treeOptions(flags), onProgress: terminal.progressBar() });
  terminal.warn(fit.warnings);
  // Saved first, so that a bad test file does not cost a long fit.
  await saveOutput(flags.save, () => `${JSON.stringify(fit.model)}\n`, terminal);

  const test = flags.test === undefined ? null : await evaluateFile(flags.test, fit.model, data, flags);
  terminal.warn(test?.warnings ?? []);
  const result = {
    ...fit,
    filteredRows: data.filteredRows,
    featureImportance: fit.model.featureImportance(),
    training: fit.model.evaluate(data.table, { weights: flags.weights }),
    test,
    testAccuracy: test?.accuracy ?? null,
    warnings: [...data.warnings, ...fit.warnings, ...(test?.warnings ?? [])].map((text) => terminal.reword(text)),
  };
  await (flags.json ? terminal.printJson(result) : terminal.print(treeResultToText(result)));
  const source = file === '-' ? undefined : basename(file);
  await saveOutput(flags.html, () => treeResultToHtml(result, { source }), terminal);
}

function evaluateFile(path: string, model: Tree, training: LabelledFile, flags: Flags): Promise<Evaluation> {
  // Each column is read as it was for training, whatever this file alone would suggest.
  const used = new Set([...model.features.map(({ name }) => name), ...training.sources]);
  const schema: ColumnSchema[] = training.table.columns.filter(({ name }) => used.has(name));
  return inFile(path, async () => {
    const { table, columns, warnings } = await readLabelled(path, flags, schema);
    const evaluation = model.evaluate(table, { target: columns.target, weights: columns.weights });
    return { ...evaluation, warnings: [...warnings, ...evaluation.warnings].map((text) => `${path}: ${text}`) };
  });
}
