import type { Evaluation, Tree } from '@theoremkit/splinter-trees';
import type { Command } from 'commander';
import { addReadFlags, type ReadFlags } from '../flags/read-flags.js';
import { addTrainingFlags, type LabelledFile, readLabelled, type TrainingFlags } from '../flags/training-flags.js';
import { addTreeFlags, type TreeFlags, treeOptions } from '../flags/tree-flags.js';
import { checkOutputs, saveOutput, sourceName } from '../output/files.js';
import type { Terminal, Warn } from '../output/terminal.js';
import { withTestFile } from '../test-file.js';
import { checkClassCount, trainingSchema } from '../trees/inputs.js';
import { exactProgress } from '../trees/progress.js';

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
  const { warn, warnings } = terminal.collectWarnings();
  const [{ fitTree }, { treeResultToHtml, treeResultToText }, data] = await Promise.all([
    import('@theoremkit/splinter-trees'),
    import('@theoremkit/report'),
    readLabelled(file, flags, warn),
  ]);
  checkClassCount(data);
  const fit = fitTree(data.table, {
    ...data.columns,
    ...treeOptions(flags, data.table),
    onProgress: flags.search === 'exact' ? exactProgress(terminal, flags) : terminal.progressBar(),
  });
  warn(fit.warnings);
  // Saved first, so that a bad test file does not cost a long fit.
  await saveOutput(flags.save, () => `${JSON.stringify(fit.model)}\n`, terminal);

  const test = flags.test === undefined ? null : await evaluateFile(flags.test, fit.model, data, flags, warn);
  const result = {
    ...fit,
    filteredRows: data.filteredRows,
    featureImportance: fit.model.featureImportance(),
    training: fit.model.evaluate(data.table, { weights: data.columns.weights }),
    test,
    testAccuracy: test?.accuracy ?? null,
    warnings,
  };
  await (flags.json ? terminal.printJson(result) : terminal.print(treeResultToText(result)));
  const source = sourceName(file);
  await saveOutput(flags.html, () => treeResultToHtml(result, { source }), terminal);
}

function evaluateFile(
  path: string,
  model: Tree,
  training: LabelledFile,
  flags: Flags,
  warn: Warn,
): Promise<Evaluation> {
  return withTestFile(path, flags, trainingSchema(model.features, training), warn, ({ table, columns }, warnOfFile) => {
    const evaluation = model.evaluate(table, { target: columns.target, weights: columns.weights });
    warnOfFile(evaluation.warnings);
    return evaluation;
  });
}
