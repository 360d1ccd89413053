import type { EventOptions } from '@theoremkit/behavior-geometry';
import type { Table } from '@theoremkit/core';
import type { FailuresResult } from '@theoremkit/report';
import type { Command } from 'commander';
import { refuseFlags, toNumber } from '../flags/values.js';
import type { Terminal } from '../output/terminal.js';
import { addClosingFlags, addConfidenceFlag, addEventFlags, type EvalsFlags, ROWS_HELP } from './flags.js';
import { openSession, type Session } from './session.js';

interface Flags extends EvalsFlags {
  by?: string;
  position?: string;
  predictor?: string;
  source?: string;
  family?: string;
  k?: number[];
  condition?: string;
}

/** The flag that asks for each analysis, and the others that it takes. */
const ANALYSES = { by: [], position: ['predictor'], source: ['model', 'family'], k: ['model', 'condition'] } as const;
type Analysis = keyof typeof ANALYSES;

export function addFailuresCommand(evals: Command, terminal: Terminal): void {
  const command = evals
    .command('failures')
    .description('give the rate of a failure, or any event, by group, position, source or number of attempts')
    .argument('<file>', ROWS_HELP)
    .optionsGroup('One of:')
    .option('--by <column>', 'rates by group, raw and shrunken')
    .option('--position <column>', 'rates at each position, and bounds on the worst')
    .option('--source <column>', 'rates by the model that items were found on, and the model tested')
    .option('--k <numbers>', 'rates in at least one of k attempts, and in all (default: 1 and all attempts)', (text) =>
      text.split(',').map(toNumber),
    );
  addEventFlags(
    command,
    'the event to count: a column, or a formula such as "score < 7" (default: score, or not passed; with --k, passed)',
  )
    .option('--predictor <column>', 'with --position: numbers meant to be higher where the event happens')
    .option('--model <column>', 'with --source or --k: the model tested (default: model)')
    .option('--family <column>', "with --source: that model's family (default: family)")
    .option('--condition <column>', 'with --k: the settings to keep apart (default: condition)');
  addClosingFlags(addConfidenceFlag(command)).action((file: string, flags: Flags) => run(file, flags, terminal));
}

async function run(file: string, flags: Flags, terminal: Terminal): Promise<void> {
  const analyses = Object.keys(ANALYSES) as Analysis[];
  const asked = analyses.find((name) => flags[name] !== undefined);
  const own: readonly string[] = [asked ?? 'k', ...ANALYSES[asked ?? 'k']];
  const foreign = [...analyses, ...Object.values(ANALYSES).flat()].filter((name) => !own.includes(name));
  refuseFlags(flags, foreign, asked ? `together with \`${asked}\`` : 'without `position` or `source`');

  const { library, reader, report, warn, show } = await openSession([file], flags, terminal);
  const { by, source, family, condition, predictor, outcome, item, confidence } = flags;
  const { table, positive, filteredRows } = await reader.readRows(
    file,
    flags,
    { names: [by, source, family, condition], formulas: { predictor } },
    warn,
  );
  const isUnsaid = asked !== undefined && asked !== 'k' && outcome === undefined && positive === undefined;
  const counted = isUnsaid ? reader.withFailures(table, warn) : { table, outcome };
  const found = analyse(library, counted.table, flags, { outcome: counted.outcome, positive, item, confidence });
  await show<FailuresResult>({ ...found, filteredRows }, report.failuresResultToText, report.failuresResultToHtml);
}

function analyse(library: Session['library'], table: Table, flags: Flags, events: EventOptions): FailuresResult {
  const { by, position, predictor, source, model, family, k, condition } = flags;
  if (by !== undefined) return library.groupRates(table, { ...events, by });
  if (position !== undefined) return library.positionRates(table, { ...events, position, predictor });
  if (source !== undefined) return library.transferTable(table, { ...events, source, model, family });
  return library.worstOfK(table, { ...events, k, condition, model });
}
