import type { Table } from '@theoremkit/core';
import type { AuditLinearOptions, AuditOptions, GroupMetricsOptions } from '@theoremkit/mio-fairness';
import type { Command } from 'commander';
import { addReadFlags, type ReadFlags, readData } from '../flags/read-flags.js';
import { addSubgroupFlags, groupingOptions, type SubgroupFlags, shapeOptions } from '../flags/subgroup-flags.js';
import { withWeights } from '../flags/training-flags.js';
import { columnList, labelList, refuseFlags, repeated, toMilliseconds, toNumber, toSeconds } from '../flags/values.js';
import { checkOutputs, saveOutput, sourceName } from '../output/files.js';
import type { Terminal, Warn } from '../output/terminal.js';

interface Flags
  extends SubgroupFlags,
    ReadFlags,
    Pick<
      AuditOptions,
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
  outcome: string;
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
    .description('find the subgroup that some decisions treat most differently')
    .argument('<file>', 'one row for each decision; - for standard input')
    .optionsGroup('Columns and rows:')
    .requiredOption('--outcome <column>', 'the decision: a column, or a formula such as "score >= 5"')
    .option('--positive <values>', 'the outcomes that count as a yes (default: 1, true or yes)', repeated)
    .option('--truth <column>', 'what the right decision was, for error rates')
    .option('--truth-positive <values>', 'the truths that count as a yes', repeated)
    .option('--categorical <columns>', 'treat these numbers as codes with no order', repeated)
    .option('--weights <column>', 'how much each row counts: a column or a formula')
    .option('--weights-are-counts', 'a weight is a number of people observed, not a survey weight')
    .option('--where <formula>', 'use only the rows that meet this, such as "age >= 18"');
  addSubgroupFlags(command)
    .option('--direction <side>', 'only subgroups with a higher rate, or lower (default: either)')
    .option('--linear', 'subgroups are weighted sums of categories, not combinations')
    .optionsGroup('The search:')
    .option('--measure <name>', 'msd, spsf, fpsf or fnsf (default: msd)')
    .option('--gamma <limit>', 'exit with 1 if a subgroup is over this, and 3 if that is not settled', toNumber)
    .option('--decide-only', 'only settle whether a subgroup is over the limit')
    .option('--permutations <count>', 'the most shuffles for the p-value (default: 199)', toNumber)
    .option('--solver <name>', 'for --linear: mio, or native to skip the proof (default: mio)')
    .option('--seed <number>', 'fixes the shuffles (default: 0)', toNumber)
    .option('--time-limit <seconds>', 'stop then with a bound (default: none; 30 for the solver)', toSeconds)
    .optionsGroup('Results:')
    .option('--top <count>', 'how many subgroups to list (default: 5)', toNumber)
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
  const { measure, gamma, seed, solver, decideOnly, top, direction, permutations, minSize } = flags;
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
    seed,
    timeLimitMs: toMilliseconds(flags.timeLimit),
    onProgress: terminal.progressBar(),
  };
  const found = flags.linear
    ? await auditLinear(table, { ...search, solver })
    : audit(table, { ...search, ...ofConjunctions });
  warn([...new Set([...found.warnings, ...metrics.warnings])]);
  if (gamma !== undefined && !found.fair) terminal.check = found.fair === null ? 'undecided' : 'failed';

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
  const outcome = columnOrFormula(kept, flags.outcome, 'outcome', warn);
  const truth = flags.truth === undefined ? undefined : columnOrFormula(outcome.table, flags.truth, 'truth', warn);
  const { table, weights } = await withWeights((truth ?? outcome).table, flags.weights, warn);
  const { weightsAreCounts, confidence } = flags;
  const columns = {
    ...groupingOptions(flags, table),
    outcome: outcome.name,
    positive: labelList(flags.positive, table.column(outcome.name)),
    truth: truth?.name,
    truthPositive: truth ? labelList(flags.truthPositive, table.column(truth.name)) : flags.truthPositive,
    weights,
    weightsAreCounts,
    confidence,
  };
  return { table, columns, filteredRows: whole.rowCount - kept.rowCount };
}
