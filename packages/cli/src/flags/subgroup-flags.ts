import type { Table } from '@theoremkit/core';
import { requireName } from '@theoremkit/core/internal';
import type { AuditOptions } from '@theoremkit/mio-fairness';
import type { Command } from 'commander';
import { checkCuts, columnList, repeated, toCuts, toNumber } from './values.js';

type Shape = Pick<AuditOptions, 'negations' | 'ranges' | 'maxSubgroupLength' | 'minSize'>;
type Grouping = Pick<AuditOptions, 'cuts' | 'maxBins'>;

/** What `audit` and `fit-fair` both take. */
export interface SubgroupFlags extends Shape, Grouping {
  protected: string[];
  categorical?: readonly string[];
}

export function addSubgroupFlags(command: Command): Command {
  return command
    .optionsGroup('Subgroups:')
    .requiredOption('--protected <columns>', 'the columns that groups are made of, such as sex,race', repeated)
    .option('--cuts <column=points>', 'where to cut a protected number, such as age=25,40; can be repeated', toCuts)
    .option('--max-bins <count>', 'the bins for a protected number without cuts (default: 5)', toNumber)
    .option('--negations', 'also allow conditions such as race ≠ White')
    .option('--ranges', 'also allow neighbouring bins together')
    .option('--max-subgroup-length <count>', 'the most conditions in a subgroup', toNumber)
    .option('--min-size <rows>', 'pass over smaller subgroups', toNumber);
}

export function groupingOptions(
  flags: SubgroupFlags,
  table: Table,
): Grouping & { protected: string[]; categorical?: string[] } {
  checkCuts(flags.cuts, table);
  const [columns = [], categorical] = [flags.protected, flags.categorical].map((lists) =>
    columnList(lists, table.names),
  );
  return {
    protected: columns.map((name) => requireName(name, table.names, 'protected')),
    categorical,
    cuts: flags.cuts,
    maxBins: flags.maxBins,
  };
}

export function shapeOptions({ negations, ranges, maxSubgroupLength, minSize }: SubgroupFlags): Shape {
  return { negations, ranges, maxSubgroupLength, minSize };
}
