import type { BootstrapOptions } from '@theoremkit/behavior-geometry';
import type { Command } from 'commander';
import type { Terminal } from '../output/terminal.js';
import { addBootstrapFlags, addClosingFlags, addItemFlag, type EvalsFlags, ROWS_HELP } from './flags.js';
import { openSession } from './session.js';

interface Flags extends EvalsFlags, BootstrapOptions {
  explanation?: string;
  self?: string;
  target?: string;
  sameLabels?: boolean;
}

export function addCouplingCommand(evals: Command, terminal: Terminal): void {
  const command = evals
    .command('coupling')
    .description("test whether a model's explanations describe itself better than the model they were learnt from")
    .argument('<file>', ROWS_HELP);
  addItemFlag(command)
    .option('--explanation <column>', 'the behaviour that the explanation claims (default: explanation)')
    .option('--self <column>', "the model's own behaviour (default: self)")
    .option('--target <column>', "the training target's behaviour (default: target)")
    .option('--same-labels', 'the three spell each behaviour alike, even if their labels differ');
  addClosingFlags(addBootstrapFlags(command)).action((file: string, flags: Flags) => run(file, flags, terminal));
}

async function run(file: string, flags: Flags, terminal: Terminal): Promise<void> {
  const { library, reader, report, warn, show } = await openSession([file], flags, terminal);
  const { explanation, self, target, item, sameLabels, confidence, resamples, seed } = flags;
  const { table, filteredRows } = await reader.readRows(file, flags, { formulas: { explanation, self, target } }, warn);
  const found = library.coupling(table, { explanation, self, target, item, sameLabels, confidence, resamples, seed });
  await show({ ...found, filteredRows }, report.couplingResultToText, report.couplingResultToHtml);
}
