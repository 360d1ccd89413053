import type { Command } from 'commander';
import { addReadFlags, type ReadFlags } from '../flags/read-flags.js';
import { repeated, toNumber } from '../flags/values.js';

/** What all commands under `evals` take. */
export interface EvalsFlags extends ReadFlags {
  model?: string;
  item?: string;
  outcome?: string;
  positive?: string[];
  where?: string;
  confidence?: number;
  html?: string;
  json?: boolean;
}

export interface ScoreFlags extends EvalsFlags {
  score?: string;
  embedding?: string[];
  ignore?: string[];
}

export const SCORES_HELP =
  'results with the columns model, item and score, or a column for each item; - for standard input';
export const ROWS_HELP = 'a row for each attempt, in any format that is read; - for standard input';

export function addScoreFlags(command: Command): Command {
  return addEventFlags(command, 'in place of a score: a column of labels, or a formula such as "grade >= 7"')
    .option('--model <column>', 'which model a row is of (default: model)')
    .option('--score <column>', 'its result, as a number: a column or a formula (default: score)')
    .option('--embedding <columns>', 'compare these vectors: a column of lists, or several of numbers', repeated)
    .option('--ignore <columns>', 'the columns of a wide table that are not items', repeated);
}

export interface NewScoreFlags extends ScoreFlags {
  sameScale?: boolean;
}

export function addNewScoreFlags(command: Command): Command {
  return addScoreFlags(command).option(
    '--same-scale',
    'these were scored as the known models were, even if they seem not',
  );
}

export function addEventFlags(
  command: Command,
  outcomeHelp = 'the event to count: a column, or a formula such as "score < 7" (default: score or passed)',
): Command {
  return addItemFlag(command)
    .option('--outcome <column>', outcomeHelp)
    .option('--positive <values>', 'the outcomes that count (default: 1, true or yes)', repeated);
}

export function addItemFlag(command: Command): Command {
  return command
    .optionsGroup('Columns:')
    .option('--item <column>', 'which item a row is an attempt at (default: item)');
}

export function addConfidenceFlag(command: Command): Command {
  return command
    .optionsGroup('Intervals:')
    .option('--confidence <level>', 'of the intervals (default: 0.95)', toNumber);
}

export function addBootstrapFlags(command: Command): Command {
  return addConfidenceFlag(command)
    .option('--resamples <count>', 'the size of any bootstrap (default: 2000)', toNumber)
    .option('--seed <number>', 'fixes the bootstrap (default: 0)', toNumber);
}

export function addClosingFlags(command: Command): Command {
  command
    .optionsGroup('Results:')
    .option('--html <file>', 'write a report with plots')
    .option('--json', 'print the result as JSON');
  return addReadFlags(command).option('--where <formula>', 'use only the rows that meet this, such as "try == 1"');
}
