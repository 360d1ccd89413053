import type { Command } from 'commander';
import type { Terminal } from '../output/terminal.js';

export function addTuneCommand(_program: Command, _terminal: Terminal): void {}
