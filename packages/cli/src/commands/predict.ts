import { Table, TheoremkitError } from '@theoremkit/core';
import { unseenCategoryWarnings } from '@theoremkit/core/internal/model';
import { plural } from '@theoremkit/core/internal/text';
import { withAdded } from '@theoremkit/io/internal/use';
import type { Command } from 'commander';
import { addReadFlags, type ReadFlags, readData } from '../flags/read-flags.js';
import { toShare } from '../flags/values.js';
import { inFile } from '../in-file.js';
import { atThreshold, loadModel } from '../models.js';
import { checkOutputs, deliver } from '../output/files.js';
import type { Terminal } from '../output/terminal.js';
import { following } from '../saved-reading.js';

interface Flags extends ReadFlags {
  probabilities?: boolean;
  threshold?: number;
  voteShares?: boolean;
  torques?: boolean;
  output?: string;
  json?: boolean;
}

export function addPredictCommand(program: Command, terminal: Terminal): void {
  const command = program
    .command('predict')
    .description("print a file's rows as CSV, with a saved model's prediction in a last column")
    .argument('<model>', 'a file written by --save')
    .argument('<file>', 'the rows to predict; - for standard input')
    .option('--probabilities', "add each class's probability")
    .option('--threshold <risk>', 'for a tree of two classes: predict the positive one from this risk on', toShare)
    .option('--vote-shares', 'for a Rashomon set: add the share of its trees that predict each class')
    .option('--torques', "for a model of rotations: add the torque on each body about the world's x, y and z")
    .option('--output <file>', 'write to this file instead')
    .option('--json', 'print the predictions as JSON');
  addReadFlags(command)
    .option('--no-exact-text', 'merge such categories, even if training kept them apart')
    .action((model: string, file: string, flags: Flags) => run(model, file, flags, terminal));
}

async function run(modelPath: string, file: string, flags: Flags, terminal: Terminal): Promise<void> {
  checkOutputs({ output: flags.output }, [modelPath, file]);
  const { model: saved, reading } = await loadModel(modelPath);
  const model = atThreshold(saved, flags.threshold, modelPath);
  if (flags.probabilities && !model.predictProba) {
    const answer = model.classes ? 'only answers yes or no' : 'predicts a number';
    throw new TheoremkitError('INVALID_OPTION', `${modelPath} ${answer}, so it has no \`probabilities\`.`);
  }
  if (flags.voteShares && !model.vote) {
    throw new TheoremkitError('INVALID_OPTION', `${modelPath} is not a set of trees, so it has no \`voteShares\`.`);
  }
  if (flags.torques && !model.torques) {
    throw new TheoremkitError('INVALID_OPTION', `${modelPath} is not a model of rotations, so it has no \`torques\`.`);
  }
  const {
    table,
    text,
    conventions,
    warnings: ofFile,
  } = await readData(file, following(flags, reading), { schema: model.features, keepText: !flags.json });
  const { warn, warnings } = terminal.collectWarnings();
  warn(ofFile);
  const predictions = await inFile(file, () => model.predict(table));
  warn(unseenCategoryWarnings(table, model.features));
  const blanks = predictions.filter((prediction) => prediction === null).length;
  if (blanks > 0) warn([`There is no prediction for ${plural(blanks, 'row')} with a missing or unknown value.`]);
  const probabilities = flags.probabilities ? model.predictProba?.(table) : undefined;
  const voteShares = flags.voteShares ? model.vote?.(table).map(({ shares }) => shares) : undefined;
  const torques = flags.torques ? model.torques?.(table) : undefined;
  const { classes = [] } = model;

  if (!text) {
    const result = {
      predictions,
      classes,
      probabilities,
      voteShares,
      torques,
      warnings,
    };
    return deliver(flags.output, [`${JSON.stringify(result)}\n`], terminal);
  }
  const shares = Object.entries({ probability: probabilities, vote_share: voteShares }).flatMap(([name, rows]) =>
    rows ? classes.map((label, c) => [`${name}_${label}`, rows.map((row) => row[c])]) : [],
  );
  const components = (torques?.find(Boolean) ?? []).flatMap((_, body) =>
    [...'xyz'].map((axis, k) => [`torque_${body + 1}_${axis}`, torques?.map((row) => row?.[body][k])]),
  );
  const added = Table.from({ ...Object.fromEntries([...shares, ...components]), prediction: predictions });
  const { writeCsv } = await import('@theoremkit/io');
  const predicted = withAdded(text, added);
  terminal.warn(predicted.warnings);
  return deliver(flags.output, writeCsv(predicted.table, { decimal: conventions.decimal }), terminal);
}
