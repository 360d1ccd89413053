import type { Command } from 'commander';
import type { Terminal } from '../output/terminal.js';

export function addRolloutsCommand(_program: Command, _terminal: Terminal): void {}
