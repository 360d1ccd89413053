import { plural, quoteList } from '@theoremkit/core/internal/text';
import type { Command } from 'commander';
import { columnList, repeated } from '../flags/values.js';
import { inFile } from '../in-file.js';
import type { Terminal } from '../output/terminal.js';
import { addClosingFlags, addNewScoreFlags, type NewScoreFlags, SCORES_HELP } from './flags.js';
import { DONORS_HELP, NEIGHBORS_SHOWN } from './map.js';
import { loadSaved, openSession } from './session.js';

interface Flags extends NewScoreFlags {
  donors?: string[];
}

export function addPlaceCommand(evals: Command, terminal: Terminal): void {
  const command = evals
    .command('place')
    .description('put new models on a saved map, and list the known ones most like them')
    .argument('<map>', 'a file saved by evals map')
    .argument('<file>', SCORES_HELP)
    .optionsGroup('Map:')
    .option('--donors <models>', DONORS_HELP, repeated);
  addClosingFlags(addNewScoreFlags(command)).action((saved: string, file: string, flags: Flags) =>
    run(saved, file, flags, terminal),
  );
}

async function run(saved: string, file: string, flags: Flags, terminal: Terminal): Promise<void> {
  const { library, reader, report, warn, show } = await openSession([saved, file], flags, terminal);
  const map = await loadSaved(saved, library.MapModel);
  const result = await inFile(file, async () => {
    const { table, columns, filteredRows } = await reader.readScores(file, flags, warn, map.columns);
    const donors = columnList(flags.donors, map.models.map(String));
    const placed = map.place(table, { ...columns, sameScale: flags.sameScale, donors, count: NEIGHBORS_SHOWN });
    const partial = placed.filter(({ coordinates }) => !coordinates).map(({ model }) => model);
    const warning = `There are no coordinates for ${quoteList(partial, 5)}, as those take all ${plural(map.items.length, 'item')}. Distances use the items that each model has.`;
    return { placed, known: map.positions(), filteredRows, warnings: partial.length > 0 ? [warning] : [] };
  });
  await show(result, report.placeResultToText, report.placeResultToHtml);
}
