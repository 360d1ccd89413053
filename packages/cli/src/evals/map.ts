import { TheoremkitError } from '@theoremkit/core';
import type { Command } from 'commander';
import { columnList, refuseFlags, repeated, toNumber } from '../flags/values.js';
import type { Terminal } from '../output/terminal.js';
import { addClosingFlags, addScoreFlags, SCORES_HELP, type ScoreFlags } from './flags.js';
import { openSession } from './session.js';

interface Flags extends ScoreFlags {
  family?: string;
  dimensions?: number;
  cover?: number;
  radius?: number;
  nearest?: string;
  donors?: string[];
  save?: string;
}

export const NEIGHBORS_SHOWN = 10;
export const DONORS_HELP = 'the known models to choose the nearest among (default: all)';

export function addMapCommand(evals: Command, terminal: Terminal): void {
  const command = evals
    .command('map')
    .description('place models so that those with like results lie close, and find a few that stand for all')
    .argument('<file>', SCORES_HELP)
    .optionsGroup('Map:')
    .option('--dimensions <number>', 'the most axes to keep (default: 8)', toNumber)
    .option('--cover <number>', 'pick this many models, such that every other is near one', toNumber)
    .option('--radius <distance>', 'pick enough for every other to be this near one', toNumber)
    .option('--nearest <model>', `list the ${NEIGHBORS_SHOWN} models most like this one`)
    .option('--donors <models>', DONORS_HELP, repeated)
    .option('--save <file>', 'save the map, for evals place');
  addScoreFlags(command).option('--family <column>', 'related models, to give one colour (default: family)');
  addClosingFlags(command).action((file: string, flags: Flags) => run(file, flags, terminal));
}

async function run(file: string, flags: Flags, terminal: Terminal): Promise<void> {
  const { family, dimensions, cover: count, radius } = flags;
  if (flags.nearest === undefined) refuseFlags(flags, ['donors'], 'without `nearest`');
  if (count !== undefined) refuseFlags(flags, ['radius'], 'together with `cover`');
  if (count !== undefined && !(Number.isInteger(count) && count >= 1)) {
    throw new TheoremkitError('INVALID_OPTION', `\`cover\` must be a whole number of at least 1, got ${count}.`);
  }
  const { library, reader, report, warn, show, save } = await openSession([file], flags, terminal);
  const { table, columns, filteredRows } = await reader.readScores(file, flags, warn);
  const { model, ...fit } = library.fitMap(table, { ...columns, family, dimensions });
  const donors = columnList(flags.donors, model.models.map(String));
  const nearest =
    flags.nearest === undefined ? null : model.nearest(flags.nearest, { donors, count: NEIGHBORS_SHOWN })[0];
  const cover = (count ?? radius) === undefined ? null : model.cover({ count, radius });
  await show({ ...fit, cover, nearest, filteredRows }, report.mapResultToText, report.mapResultToHtml);
  await save(model);
}
