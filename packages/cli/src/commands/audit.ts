import { type Table, TheoremkitError } from '@theoremkit/core';
import type { AuditLinearOptions, AuditOptions, GroupMetricsOptions } from '@theoremkit/mio-fairness';
import type { Command } from 'commander';
import { addReadFlags, type ReadFlags, readData } from '../flags/read-flags.js';
import {
  addSubgroupFlags,
  checkOf,
  groupingOptions,
  referenceOption,
  type SubgroupFlags,
  shapeOptions,
} from '../flags/subgroup-flags.js';
import { columnList, labelList, refuseFlags, repeated, toMilliseconds, toNumber, toSeconds } from '../flags/values.js';
import { checkOutputs, saveOutput, sourceName } from '../output/files.js';
import type { Terminal, Warn } from '../output/terminal.js';

interface Flags
  extends SubgroupFlags,
    ReadFlags,
    Pick<
      AuditOptions,
      | 'adverse'
      | 'minRatio'
      | 'measure'
      | 'gamma'
      | 'decideOnly'
      | 'top'
      | 'direction'
      | 'permutations'
      | 'seed'
      | 'confidence'
      | 'weightsAreCounts'
    >,
    Pick<AuditLinearOptions, 'solver'> {
  outcome?: string;
  scores?: string;
  reference?: string[];
  positive?: string[];
  truth?: string;
  truthPositive?: string[];
  weights?: string;
  where?: string;
  intersections?: string[];
  linear?: boolean;
  timeLimit?: number;
  html?: string;
  json?: boolean;
}

export function addAuditCommand(program: Command, terminal: Terminal): void {
  const command = program
    .command('audit')
    .description('find who is treated worse by some decisions or scores')
    .argument('<file>', 'one row for each decision; - for standard input')
    .optionsGroup('Columns and rows:')
    .option('--outcome <column>', 'the decision: a column, or a formula such as "score >= 5"')
    .option('--positive <values>', 'the outcomes that count as a yes (default: 1, true or yes)', repeated)
    .option('--adverse', 'a yes is the bad outcome, such as a refusal')
    .option('--scores <column>', 'a score to audit; without --outcome, a yes is a score above the median')
    .option('--truth <column>', 'what the right decision was, for error rates')
    .option('--truth-positive <values>', 'the truths that count as a yes', repeated)
    .option('--categorical <columns>', 'treat these numbers as codes with no order', repeated)
    .option('--weights <column>', 'how much each row counts: a column or a formula')
    .option('--weights-are-counts', 'a weight is a number of people observed, not a survey weight')
    .option('--where <formula>', 'use only the rows that meet this, such as "age >= 18"');
  addSubgroupFlags(command)
    .option('--reference <group>', 'the group to compare with, such as White or race=White; can be repeated', repeated)
    .option(
      '--min-ratio <ratio>',
      'exit with 1 if an impact ratio is under this, and 3 if that could be chance',
      toNumber,
    )
    .optionsGroup('The size-weighted measure:')
    .option('--direction <side>', 'only subgroups with a higher rate, or lower (default: either)')
    .option('--linear', 'subgroups are weighted sums of categories, not combinations')
    .option('--measure <name>', 'msd, spsf, fpsf or fnsf (default: msd)')
    .option('--gamma <limit>', 'exit with 1 if a subgroup is over this, and 3 if that is not settled', toNumber)
    .option('--decide-only', 'only settle whether a subgroup is over the limit')
    .option('--permutations <count>', 'the most shuffles for the p-value (default: 199)', toNumber)
    .option('--solver <name>', 'for --linear: mio, or native to skip the proof (default: mio)')
    .option('--seed <number>', 'fixes the shuffles (default: 0)', toNumber)
    .optionsGroup('Results:')
    .option('--time-limit <seconds>', 'stop then with a bound (default: none; 30 for the solver)', toSeconds)
    .option('--top <count>', 'how many findings and subgroups to list (default: 10 and 5)', toNumber)
    .option(
      '--intersections <columns>',
      'columns to cross in a table; can be repeated (default: the first three)',
      repeated,
    )
    .option('--confidence <level>', 'of the intervals (default: 0.95)', toNumber)
    .option('--html <file>', 'write a report with plots and the method')
    .option('--json', 'print the result as JSON');
  addReadFlags(command).action((file: string, flags: Flags) => run(file, flags, terminal));
}

async function run(file: string, flags: Flags, terminal: Terminal): Promise<void> {
  checkOutputs({ html: flags.html }, [file]);
  if (flags.outcome === undefined && flags.scores === undefined) {
    throw new TheoremkitError('INVALID_OPTION', 'Give `outcome`, the decisions to audit, or `scores`.');
  }
  const { measure, gamma, minRatio, seed, solver, decideOnly, top, direction, permutations, minSize } = flags;
  const ofConjunctions = { ...shapeOptions(flags), decideOnly, top, direction, permutations };
  if (flags.linear) refuseFlags(flags, Object.keys(ofConjunctions) as (keyof Flags)[], 'with `linear`');
  else refuseFlags(flags, ['solver'], 'without `linear`');
  const { warn, warnings } = terminal.collectWarnings();
  const [{ audit, auditLinear, groupMetrics }, report, { table, columns, filteredRows }] = await Promise.all([
    import('@theoremkit/mio-fairness'),
    import('@theoremkit/report'),
    readDecisions(file, flags, warn),
  ]);

  const intersections = flags.intersections?.map((list) => columnList([list], table.names) ?? []);
  const metrics = groupMetrics(table, { ...columns, intersections, minSize });
  const search = {
    ...columns,
    measure,
    gamma,
    minRatio,
    seed,
    timeLimitMs: toMilliseconds(flags.timeLimit),
    onProgress: terminal.progressBar(),
  };
  const found = flags.linear
    ? await auditLinear(table, { ...search, solver })
    : audit(table, { ...search, ...ofConjunctions });
  warn([...new Set([...found.warnings, ...metrics.warnings])]);
  const ofGamma = gamma === undefined || found.fair ? 'within' : found.fair === null ? 'undecided' : 'over';
  terminal.check = checkOf([ofGamma, found.ratio?.standing]);

  const result = {
    ...found,
    overall: metrics.overall,
    groups: metrics.groups,
    gaps: metrics.gaps,
    filteredRows,
    warnings,
  };
  await (flags.json ? terminal.printJson(result) : terminal.print(report.auditResultToText(result)));
  const source = sourceName(file);
  await saveOutput(flags.html, () => report.auditResultToHtml(result, { source }), terminal);
}

async function readDecisions(
  file: string,
  flags: Flags,
  warn: Warn,
): Promise<{ table: Table; columns: Omit<GroupMetricsOptions, 'intersections' | 'minSize'>; filteredRows: number }> {
  const { columnOrFormula, filterRows } = await import('../formula/columns.js');
  const { table: whole, warnings } = await readData(file, flags);
  warn(warnings);
  const kept = flags.where === undefined ? whole : filterRows(whole, flags.where, warn);
  let table = kept;
  const [outcome, scores, truth, weights] = (['outcome', 'scores', 'truth', 'weights'] as const).map((option) => {
    const text = flags[option];
    if (text === undefined) return undefined;
    const column = columnOrFormula(table, text, option, warn);
    table = column.table;
    return column.name;
  });
  const { adverse, weightsAreCounts, confidence } = flags;
  const grouping = groupingOptions(flags, table);
  const columns = {
    ...{ ...grouping, outcome, scores, truth, adverse },
    positive: outcome ? labelList(flags.positive, table.column(outcome)) : flags.positive,
    truthPositive: truth ? labelList(flags.truthPositive, table.column(truth)) : flags.truthPositive,
    reference: referenceOption(flags.reference, grouping.protected),
    weights,
    weightsAreCounts,
    confidence,
  };
  return { table, columns, filteredRows: whole.rowCount - kept.rowCount };
}
