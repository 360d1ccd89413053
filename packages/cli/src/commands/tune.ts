import type { Command } from 'commander';
import type { Terminal } from '../output/terminal.js';
import { addTuneFlags, type TuneFlags } from '../tune/flags.js';
import { interruptible } from '../tune/interrupts.js';

export function addTuneCommand(program: Command, terminal: Terminal): void {
  const command = program
    .command('tune')
    .description('find the best setting of one noisy knob, with stated confidence')
    .usage('--domain LOW,HIGH --tolerance DISTANCE [options] -- PROGRAM [ARGUMENTS with {x}]')
    .argument('[program...]', 'what to run for each sample, without a shell; {x} stands for the setting');
  addTuneFlags(command).action(async (words: string[], flags: TuneFlags) => {
    const { runTuning } = await import('../tune/run-tuning.js');
    await interruptible((signal) => runTuning(words, flags, terminal, signal));
  });
}
