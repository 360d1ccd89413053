// Makes a table with a row for each recording, from its name and its person's row, for `target` and `where`.

import { readdirSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { type Cell, Table, TheoremkitError } from '@theoremkit/core';
import { findName } from '@theoremkit/core/internal/table';
import { plural, quote, quoteList } from '@theoremkit/core/internal/text';
import { identityOf } from '@theoremkit/eeg-decoding';
import { readData } from '../flags/read-flags.js';
import { inFile } from '../in-file.js';
import type { Warn } from '../output/terminal.js';
import { onDisk } from './disk.js';
import type { EegFlags } from './flags.js';
import type { RecordingFile } from './folder.js';

export interface LabelledFile extends RecordingFile {
  readonly labels?: Readonly<Record<string, Cell>>;
}

const SPELT_OUT = new Map([
  ['sub', 'subject'],
  ['ses', 'session'],
]);
const ID_COLUMNS = ['participant_id', 'participant', 'subject_id', 'subject', 'sub', 'id'];
/** The fields of a recording that a label cannot have. */
const RESERVED = /^(name|load|channels|sampleRate|signals|gaps|leftOut|ignored)$/i;

export async function labelFiles(
  all: readonly RecordingFile[],
  flags: EegFlags,
  warn: Warn,
): Promise<{ files: LabelledFile[]; target: string; participants: string | undefined }> {
  const columns = columnsOfNames(all);
  // One file may have any name, and a table needs a column.
  if (columns.size === 0) columns.set('subject', [null]);
  const { where } = flags;
  const isPlain = (text: string | undefined): boolean =>
    text === undefined || text === 'events' || findName(text, [...columns.keys()]) !== undefined;
  const participants = flags.participants ?? findParticipants(all[0]);
  const needsMore = !isPlain(flags.target) || where !== undefined;
  if (needsMore && participants !== undefined) {
    for (const [name, values] of await inFile(participants, () => columnsOfPeople(participants, all, flags, warn))) {
      if (findName(name, [...columns.keys()]) === undefined) columns.set(name, values);
    }
  }
  const table = Table.from(Object.fromEntries(columns));
  const formulas = needsMore ? await import('../formula/columns.js') : undefined;
  const rows = where === undefined || !formulas ? [...all.keys()] : formulas.rowsWhere(table, where, warn);
  const { target = new Set(rows.map((row) => columns.get('task')?.[row])).size > 1 ? 'task' : 'events' } = flags;
  if (target === 'events') return { files: rows.map((row) => all[row]), target, participants };

  if (formulas && participants === undefined && !isPlain(target) && !formulas.isFormula(table, target)) {
    throw new TheoremkitError(
      'UNKNOWN_COLUMN',
      `There is no ${quote(target)} for \`target\`. The files' names give ${quoteList(table.names)}, and there is no participants.tsv. Name one with \`participants\`, or choose events.`,
    );
  }
  const { table: labelled, name } = formulas?.columnOrFormula(table, target, 'target', warn) ?? {
    table,
    name: table.column(target).name,
  };
  const [values, field] = [labelled.values(name), RESERVED.test(name) ? `${name} (column)` : name];
  return { files: rows.map((row) => ({ ...all[row], labels: { [field]: values[row] } })), target: field, participants };
}

/** `Rest` and `rest` are one task. */
function columnsOfNames(files: readonly RecordingFile[]): Map<string, Cell[]> {
  const keys = new Set(files.flatMap(({ entities }) => [...entities.keys()]));
  return new Map(
    [...keys].map((key) => {
      const values = files.map(({ entities }) => entities.get(key));
      const spelling = new Map(values.toReversed().map((value) => [identityOf(value), value]));
      return [SPELT_OUT.get(key) ?? key, values.map((value) => spelling.get(identityOf(value)) ?? null)];
    }),
  );
}

/** The nearest one above a recording: in the folder that was named, or in the study that BIDS's layout puts it in. */
function findParticipants({ path, name }: RecordingFile): string | undefined {
  for (let folder = dirname(resolve(path)), depth = name.split(sep).length - 1; ; folder = dirname(folder), depth--) {
    const found = onDisk(folder, () => readdirSync(folder)).find((one) => /^participants\.(tsv|csv|xlsx)$/i.test(one));
    if (found !== undefined) return join(folder, found);
    const isWithin =
      /^(eeg|sub-.*|ses-.*|derivatives)$/i.test(basename(folder)) || /[\\/]derivatives[\\/]/i.test(folder);
    if (depth <= 0 && !isWithin) return undefined;
  }
}

async function columnsOfPeople(
  path: string,
  files: readonly RecordingFile[],
  flags: EegFlags,
  warn: Warn,
): Promise<[string, Cell[]][]> {
  const { table, warnings } = await readData(path, { ...flags, ignore: undefined });
  warn(warnings);
  const idName = ID_COLUMNS.map((name) => findName(name, table.names)).find(Boolean) ?? table.names[0];
  const people = table.toRows();
  const rowOf = new Map<string, Record<string, Cell>>();
  const wanted = files.map(({ entities }) => identityOf(entities.get('sub')));
  for (const person of people) {
    const id = identityOf(String(person[idName] ?? ''));
    if (wanted.includes(id) && rowOf.has(id) && JSON.stringify(rowOf.get(id)) !== JSON.stringify(person)) {
      throw new TheoremkitError(
        'INVALID_DATA',
        `Subject ${quote(id)} has two rows that differ. Keep one for each person.`,
      );
    }
    rowOf.set(id, person);
  }
  const absent = [...new Set(wanted)].filter((id) => !rowOf.has(id));
  if (absent.length === new Set(wanted).size) {
    throw new TheoremkitError(
      'INVALID_DATA',
      'It lists none of the subjects. It needs a column participant_id, with values such as sub-01.',
    );
  }
  if (absent.length > 0) warn([`${basename(path)} lacks ${plural(absent.length, 'subject')}: ${quoteList(absent)}.`]);
  return table.names
    .filter((name) => name !== idName)
    .map((name) => [name, wanted.map((id) => rowOf.get(id)?.[name] ?? null)]);
}
