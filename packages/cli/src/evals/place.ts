import { plural } from '@theoremkit/core/internal/text';
import type { Command } from 'commander';
import { columnList, repeated } from '../flags/values.js';
import { inFile } from '../in-file.js';
import type { Terminal } from '../output/terminal.js';
import { addClosingFlags, addScoreFlags, SCORES_HELP, type ScoreFlags } from './flags.js';
import { DONORS_HELP, NEIGHBORS_SHOWN } from './map.js';
import { loadSaved, openSession } from './session.js';

interface Flags extends ScoreFlags {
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
  addClosingFlags(addScoreFlags(command)).action((saved: string, file: string, flags: Flags) =>
    run(saved, file, flags, terminal),
  );
}

async function run(saved: string, file: string, flags: Flags, terminal: Terminal): Promise<void> {
  const { library, reader, report, warn, show } = await openSession([saved, file], flags, terminal);
  const map = await loadSaved(saved, library.MapModel);
  const result = await inFile(file, async () => {
    const { table, columns, filteredRows } = await reader.readScores(file, flags, warn, map.columns);
    const donors = columnList(flags.donors, map.models.map(String));
    const nearest = map.nearest(table, { ...columns, donors, count: NEIGHBORS_SHOWN });
    const places = nearest.every(({ items }) => items === map.items.length) ? map.predict(table, columns) : undefined;
    const placed = nearest.map((own, k) => ({ ...own, coordinates: places?.[k].coordinates ?? null }));
    const partial = `There are no coordinates, as those take all ${plural(map.items.length, 'item')} of every model. Distances use the items that each has.`;
    return { placed, known: map.positions(), filteredRows, warnings: places ? [] : [partial] };
  });
  await show(result, report.placeResultToText, report.placeResultToHtml);
}
