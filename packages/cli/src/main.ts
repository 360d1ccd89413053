import { TheoremkitError } from '@theoremkit/core';
import { Command, CommanderError } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { addAgreementCommand } from './commands/agreement.js';
import { addAuditCommand } from './commands/audit.js';
import { addEegCommand } from './commands/eeg.js';
import { addEvalsCommand } from './commands/evals.js';
import { addExportCommand } from './commands/export.js';
import { addFitFairCommand } from './commands/fit-fair.js';
import { addFitRobustCommand } from './commands/fit-robust.js';
import { addNashCommand } from './commands/nash.js';
import { addNoisyGapCommand } from './commands/noisy-gap.js';
import { addPredictCommand } from './commands/predict.js';
import { addRankCommand } from './commands/rank.js';
import { addRashomonCommand } from './commands/rashomon.js';
import { addRecoveryCommand } from './commands/recovery.js';
import { addRolloutsCommand } from './commands/rollouts.js';
import { addRotationsCommand } from './commands/rotations.js';
import { addServeCommand } from './commands/serve.js';
import { addSteerCommand } from './commands/steer.js';
import { addTreeCommand } from './commands/tree.js';
import { addTuneCommand } from './commands/tune.js';
import { Interrupt } from './output/interrupt.js';
import { type Streams, Terminal } from './output/terminal.js';

const COMMANDS = {
  'Model and audit tables:': [
    addTreeCommand,
    addRashomonCommand,
    addAuditCommand,
    addFitFairCommand,
    addNoisyGapCommand,
    addFitRobustCommand,
  ],
  'Compare and choose:': [
    addRankCommand,
    addAgreementCommand,
    addRecoveryCommand,
    addNashCommand,
    addEvalsCommand,
    addTuneCommand,
  ],
  'Steer and train language models:': [addSteerCommand, addServeCommand, addRolloutsCommand],
  'Learn from signals and orientations:': [addEegCommand, addRotationsCommand],
  'Use a saved model:': [addPredictCommand, addExportCommand],
};
const EXIT_CODES = { passed: 0, failed: 1, undecided: 3 };
const BAD_USAGE = 2;
/** The commands that have a best result so far, and the milliseconds after which Ctrl-C keeps it. Most trees take less. */
const SEARCHES: Record<string, number> = {
  tree: 200,
  rashomon: 0,
  audit: 0,
  'fit-fair': 0,
  'fit-robust': 0,
  nash: 200,
  eeg: 5000,
  rotations: 200,
};

/** Runs the `theoremkit` command, and returns its exit code. */
export async function main(args: readonly string[], streams: Streams = process): Promise<number> {
  const terminal = new Terminal(streams);
  const program = new Command('theoremkit')
    .description('Algorithms from NeurIPS 2026 for your own data and models. Each result carries its evidence.')
    .version(manifest.version)
    .exitOverride()
    .configureOutput({ writeOut: (text) => streams.stdout.write(text), writeErr: (text) => streams.stderr.write(text) })
    .hook('preAction', (_, command) => {
      terminal.useFlagsOf(command);
      const patienceMs = SEARCHES[command.name()];
      // A caller with streams of its own keeps its signals too.
      if (streams === process && patienceMs !== undefined) terminal.interrupt = new Interrupt(patienceMs);
    });
  for (const [job, commands] of Object.entries(COMMANDS)) {
    program.commandsGroup(job);
    for (const add of commands) add(program, terminal);
  }

  try {
    await program.parseAsync(args, { from: 'user' });
    return EXIT_CODES[terminal.check];
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : BAD_USAGE;
    if (!(error instanceof TheoremkitError)) throw error;
    terminal.error(error.message);
    return BAD_USAGE;
  } finally {
    terminal.releaseWarnings();
    await terminal.interrupt?.end();
  }
}
