import type { Table } from '@theoremkit/core';
import type { FitTreeOptions } from '@theoremkit/splinter-trees';
import type { Command } from 'commander';
import { checkCuts, toCuts, toMilliseconds, toNumber, toPenalty, toSeconds } from './values.js';

const PASSED_ON = [
  'maxDepth',
  'maxBranches',
  'minLeaf',
  'leafPenalty',
  'pathPenalty',
  'balanceClasses',
  'grouped',
  'search',
  'lookahead',
  'topK',
  'maxBins',
  'cuts',
  'cacheMb',
  'folds',
  'seed',
] as const;

type PassedOn = Pick<FitTreeOptions, (typeof PASSED_ON)[number]>;

export interface TreeFlags extends PassedOn {
  timeLimit?: number;
}

export function addTreeFlags(command: Command): Command {
  return command
    .optionsGroup('The tree:')
    .option('--max-depth <tests>', 'the most tests on one path (default: 5)', toNumber)
    .option('--max-branches <count>', 'the most children of one node (default: 3)', toNumber)
    .option('--min-leaf <rows>', 'the least size of a leaf (default: 20, less on small data)', toNumber)
    .option(
      '--leaf-penalty <price>',
      'the price of a leaf; auto or a list cross-validates it (default: 0.001)',
      toPenalty,
    )
    .option('--path-penalty <price>', 'the price of a test for the average row (default: 0)', toNumber)
    .option('--balance-classes', 'give every class the same total weight')
    .option('--grouped', 'let a child own several ranges of a number')
    .optionsGroup('The search:')
    .option('--search <kind>', 'greedy, lookahead, recursive, or exact to prove the tree optimal (default: lookahead)')
    .option('--lookahead <levels>', 'try several splits on this many levels (default: half the depth)', toNumber)
    .option('--top-k <count>', 'how many splits to try there (default: 3; recursive: 16)', toNumber)
    .option('--max-bins <count>', 'the most bins for one feature (default: 64)', toNumber)
    .option('--cuts <column=points>', 'your own cut points, such as age=30,45; can be repeated', toCuts)
    .option('--cache-mb <megabytes>', 'the most memory for what an exact search has solved (default: 256)', toNumber)
    .option('--folds <count>', 'the folds of the cross-validation (default: 5)', toNumber)
    .option('--seed <number>', 'fixes the folds (default: 0)', toNumber)
    .option('--time-limit <seconds>', 'stop then with the best tree so far', toSeconds);
}

export function treeOptions(flags: TreeFlags, table: Table): PassedOn & Pick<FitTreeOptions, 'timeLimitMs'> {
  checkCuts(flags.cuts, table);
  return {
    ...Object.fromEntries(PASSED_ON.map((name) => [name, flags[name]])),
    timeLimitMs: toMilliseconds(flags.timeLimit),
  };
}
