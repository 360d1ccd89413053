import type { BootstrapOptions } from '@theoremkit/behavior-geometry';
import type { Command } from 'commander';
import type { Terminal } from '../output/terminal.js';
import { addBootstrapFlags, addClosingFlags, addEventFlags, type EvalsFlags, ROWS_HELP } from './flags.js';
import { openSession } from './session.js';

interface Flags extends EvalsFlags, BootstrapOptions {
  condition?: string;
  before?: string;
  after?: string;
  utility?: string;
}

export function addShiftCommand(evals: Command, terminal: Terminal): void {
  const command = evals
    .command('shift')
    .description('measure how a rate changes between two conditions, on the same items')
    .argument('<file>', ROWS_HELP)
    .optionsGroup('Conditions:')
    .option('--condition <column>', 'what differs, such as the prompt or the model (default: condition)')
    .option('--before <value>', 'the condition to start from (needless for two such as before and after)')
    .option('--after <value>', 'the one to compare with it (default: the other)');
  addEventFlags(command)
    .option('--utility <column>', 'a measure of usefulness, for its retention and the asymmetry')
    .option('--model <column>', 'pair each model with itself (default: model)');
  addClosingFlags(addBootstrapFlags(command)).action((file: string, flags: Flags) => run(file, flags, terminal));
}

async function run(file: string, flags: Flags, terminal: Terminal): Promise<void> {
  const { library, reader, report, warn, show } = await openSession([file], flags, terminal);
  const { condition, before, after, outcome, utility, item, model, confidence, resamples, seed } = flags;
  const { table, positive, filteredRows } = await reader.readRows(
    file,
    flags,
    { names: [condition], formulas: { utility } },
    warn,
  );
  const found = library.pairedShift(table, {
    condition,
    before,
    after,
    outcome,
    positive,
    utility,
    item,
    model,
    confidence,
    resamples,
    seed,
  });
  await show({ ...found, filteredRows }, report.shiftResultToText, report.shiftResultToHtml);
}
