import type { Estimate } from '@theoremkit/behavior-geometry';
import type { Interval } from '@theoremkit/core';
import { quoteList } from '@theoremkit/core/internal/text';
import type { EstimateResult } from '@theoremkit/report';
import type { Command } from 'commander';
import { inFile } from '../in-file.js';
import type { Terminal } from '../output/terminal.js';
import { addClosingFlags, addNewScoreFlags, type NewScoreFlags, SCORES_HELP } from './flags.js';
import { loadSaved, openSession } from './session.js';
import { checkThreshold, type Threshold, toThreshold } from './threshold.js';

interface Flags extends NewScoreFlags {
  threshold?: Threshold;
}

export function addEstimateCommand(evals: Command, terminal: Terminal): void {
  const command = evals
    .command('estimate')
    .description("estimate new models' full scores from their results on the probes")
    .argument('<probes>', 'a file saved by evals probes')
    .argument('<file>', SCORES_HELP)
    .optionsGroup('Check:')
    .option(
      '--threshold <score>',
      'exit with 1 if an interval lies above this, and 3 if one straddles it',
      toThreshold,
    );
  addClosingFlags(addNewScoreFlags(command)).action((saved: string, file: string, flags: Flags) =>
    run(saved, file, flags, terminal),
  );
}

async function run(saved: string, file: string, flags: Flags, terminal: Terminal): Promise<void> {
  const { library, reader, report, warn, show } = await openSession([saved, file], flags, terminal);
  const probes = await loadSaved(saved, library.ProbesModel);
  const { method, confidence, range } = probes;
  const { found, incomplete, filteredRows, requireAll } = await inFile(file, async () => {
    const { table, columns, filteredRows } = await reader.readScores(file, flags, warn, probes.columns);
    const options = { ...columns, sameScale: flags.sameScale };
    const { estimates: found, incomplete } = probes.predictComplete(table, options);
    return { found, incomplete, filteredRows, requireAll: () => probes.predict(table, options) };
  });
  if (found.length === 0) await inFile(file, requireAll);
  const check = flags.threshold === undefined ? null : compare(found, flags.threshold, range);
  if (check?.undecided.length) terminal.check = 'undecided';
  if (check?.above.length) terminal.check = 'failed';
  const result = {
    estimates: found.map(({ model, estimate, interval }) => ({ model, estimate, interval })),
    incomplete,
    method,
    confidence,
    range,
    probeCount: probes.probes.length,
    itemCount: probes.items.length,
    check,
    filteredRows,
    warnings: warningsOf(found),
  };
  await show(result, report.estimateResultToText, report.estimateResultToHtml);
  // The others have their estimates, but a script must not take this for a pass.
  if (incomplete.length > 0) await inFile(file, requireAll);
}

function compare(estimates: readonly Estimate[], given: Threshold, range: Interval): EstimateResult['check'] {
  checkThreshold(given, range);
  const threshold = given.value;
  const where = (holds: (interval: Interval) => boolean): string[] =>
    estimates.filter(({ interval }) => holds(interval ?? range)).map(({ model }) => String(model));
  return {
    threshold,
    above: where(([low]) => low > threshold),
    undecided: where(([low, high]) => low <= threshold && high > threshold),
  };
}

/** Each warning once, with its models unless it is about all. */
function warningsOf(estimates: readonly Estimate[]): string[] {
  return [...new Set(estimates.flatMap(({ warnings }) => warnings))].map((warning) => {
    const models = estimates.filter(({ warnings }) => warnings.includes(warning)).map(({ model }) => model);
    return models.length === estimates.length ? warning : `${quoteList(models, 3)}: ${warning}`;
  });
}
