import type { Command } from 'commander';
import { addCouplingCommand } from '../evals/coupling.js';
import { addEstimateCommand } from '../evals/estimate.js';
import { addFailuresCommand } from '../evals/failures.js';
import { addMapCommand } from '../evals/map.js';
import { addPlaceCommand } from '../evals/place.js';
import { addProbesCommand } from '../evals/probes.js';
import { addShiftCommand } from '../evals/shift.js';
import type { Terminal } from '../output/terminal.js';

const COMMANDS = [
  addProbesCommand,
  addEstimateCommand,
  addMapCommand,
  addPlaceCommand,
  addFailuresCommand,
  addShiftCommand,
  addCouplingCommand,
];

export function addEvalsCommand(program: Command, terminal: Terminal): void {
  const evals = program
    .command('evals')
    .description("estimate a model's benchmark score from a few items, map models, and see where failures fall");
  for (const add of COMMANDS) add(evals, terminal);
}
