import type { FitProbesOptions, ProbesModel } from '@theoremkit/behavior-geometry';
import { printable } from '@theoremkit/core/internal/text';
import { type Command, Option } from 'commander';
import { toNumber } from '../flags/values.js';
import type { Terminal } from '../output/terminal.js';
import { addClosingFlags, addConfidenceFlag, addScoreFlags, SCORES_HELP, type ScoreFlags } from './flags.js';
import { openSession } from './session.js';
import { checkThreshold, type Threshold, toThreshold } from './threshold.js';

interface Flags extends ScoreFlags, Pick<FitProbesOptions, 'count' | 'method' | 'range' | 'seed'> {
  family?: string;
  threshold?: Threshold;
  save?: string;
}

export function addProbesCommand(evals: Command, terminal: Terminal): void {
  const methods = new Option(
    '--method <name>',
    'the first two hold for any model scored alike, the others for ones like the known (default: stratified)',
  );
  const command = evals
    .command('probes')
    .description("pick a few items from which to estimate a new model's full score")
    .argument('<file>', SCORES_HELP)
    .optionsGroup('Probes:')
    .option('--count <number>', 'how many items (default: 25)', toNumber)
    .addOption(methods.choices(['stratified', 'sample', 'chosen', 'neighbors']))
    .option('--seed <number>', 'fixes the draw of the probes (default: 0)', toNumber)
    .option('--threshold <score>', 'also measure how well models above this are found', toThreshold)
    .option('--save <file>', 'save the probes, for evals estimate');
  addScoreFlags(command).option('--family <column>', 'related models, to hold out together (default: family)');
  addConfidenceFlag(command).option(
    '--range <low,high>',
    'what an item can score (default: 0,1, or else as seen)',
    (text) => text.split(',').map(toNumber),
  );
  addClosingFlags(command).action((file: string, flags: Flags) => run(file, flags, terminal));
}

async function run(file: string, flags: Flags, terminal: Terminal): Promise<void> {
  const { library, reader, report, warn, show, save } = await openSession([file], flags, terminal);
  const { table, columns, filteredRows } = await reader.readScores(file, flags, warn);
  const { family, count, method, range, threshold, confidence, seed } = flags;
  const { model, ...fit } = library.fitProbes(table, {
    ...columns,
    family,
    count,
    method,
    range,
    threshold: threshold?.value,
    confidence,
    seed,
  });
  if (threshold) checkThreshold(threshold, model.range);
  await show(
    { ...fit, filteredRows },
    (result) => `${report.probesResultToText(result)}\n\n${nextSteps(model, flags.save)}`,
    report.probesResultToHtml,
  );
  await save(model);
}

function nextSteps({ columns, range }: ProbesModel, saved: string | undefined): string {
  const { model = 'model', item = 'item', score, outcome, positive, embedding } = columns;
  const scale = (embedding ?? outcome ?? positive) === undefined ? ` (from ${range[0]} to ${range[1]})` : '';
  const path =
    saved === undefined ? 'probes.json' : /^[\w./-]+$/.test(saved) ? saved : `'${saved.replaceAll("'", "'\\''")}'`;
  const steps = [
    ...(saved === undefined ? [`Repeat this command with --save ${path}. It picks the same items.`] : []),
    `Run the new model on those items, and put its results in new.csv, with the columns ${model}, ${item} and ${embedding ?? outcome ?? score ?? 'score'}${scale}.`,
    `theoremkit evals estimate ${path} new.csv`,
  ];
  return ['Next:', ...steps.map((step, k) => printable(`  ${k + 1}. ${step}`))].join('\n');
}
