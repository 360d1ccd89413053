// Finds the recordings in a folder. A file without a BIDS name may be named after its patient, so it is only counted.

import { readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { TheoremkitError } from '@theoremkit/core';
import { plural } from '@theoremkit/core/internal/text';
import { identityOf } from '@theoremkit/eeg-decoding';
import type { Warn } from '../output/terminal.js';
import { onDisk } from './disk.js';
import { type NameReader, patternReader, readBidsName } from './names.js';

export interface RecordingFile {
  readonly path: string;
  /** For messages: its path within the folder. */
  readonly name: string;
  /** The file's name without its extension, and that in lower case. */
  readonly stem: string;
  readonly extension: string;
  /** What its name says, under BIDS's keys, such as `sub`. */
  readonly entities: ReadonlyMap<string, string>;
  /** The names of the files in its folder. */
  readonly neighbours: readonly string[];
}

const NATIVE = ['bdf', 'vhdr', 'edf'];
/** Best first, for a recording that is there in several. */
const FORMATS = [...NATIVE, 'npy', 'parquet', 'csv', 'tsv', 'csv.gz', 'tsv.gz', 'xlsx'];
const UNREAD = ['set', 'fif', 'gdf', 'cnt', 'xdf', 'mat', 'edf.gz', 'npz'];
const SIDECAR = /^participants$|_(events|channels|electrodes|scans|sessions|beh|physio|stim|labels?|i?meg|ieeg|emg)$/i;
const SKIPPED_FOLDER = /^(\..*|__MACOSX|node_modules|sourcedata|code|stimuli)$/i;
/** These say how a recording was processed, not which one it is. */
const PROCESSING = ['desc', 'proc', 'space'];
const MOST_FILES = 500_000;

/** `inputs` has every file seen that belongs to a recording, so that no output replaces one. */
export function findRecordings(
  paths: readonly string[],
  { needsSubjects, names }: { needsSubjects: boolean; names?: string },
  warn: Warn,
): { files: RecordingFile[]; inputs: string[] } {
  const readName = names === undefined ? readBidsName : patternReader(names);
  const all = paths.flatMap((path) => filesUnder(path, readName));
  const isOneFile = all.length === 1 && paths[0] === all[0].path;
  const readable = all.filter(({ extension, stem }) => FORMATS.includes(extension) && !SIDECAR.test(stem));
  const hasNative = readable.some(({ extension }) => NATIVE.includes(extension));
  const candidates = readable.filter(
    ({ path, extension, stem, entities }) =>
      NATIVE.includes(extension) ||
      paths.includes(path) ||
      (entities.has('sub') && (!hasNative || /_eeg(_|$)/i.test(stem))),
  );
  const named = needsSubjects && !isOneFile ? candidates.filter(({ entities }) => entities.has('sub')) : candidates;
  const unread = all.filter(({ extension }) => UNREAD.includes(extension));
  if (named.length === 0) throw nothingFound(paths, candidates.length || readable.length, unread, names);

  const raw = named.filter(({ name }) => !name.toLowerCase().split(sep).includes('derivatives'));
  const chosen = raw.length > 0 ? raw : named;
  const files = needsSubjects ? oneOfEach(chosen) : chosen;
  const unmatched = unread.filter(
    ({ entities }) => entities.has('sub') && !named.some((file) => keyOf(file.entities) === keyOf(entities)),
  );
  const leftOut: [number, string][] = [
    [
      candidates.length - named.length,
      names === undefined ? 'without sub- in the name' : 'whose name does not match `names`',
    ],
    [named.length - chosen.length, 'under derivatives. To use those instead, name their folder'],
    [chosen.length - files.length, 'with a twin in another format or folder'],
    [unmatched.length, `in a format that is not read (.${unmatched[0]?.extension})`],
  ];
  warn(leftOut.filter(([count]) => count > 0).map(([count, why]) => `Left out ${plural(count, 'file')} ${why}.`));
  const stems = new Set(candidates.map(({ path, stem }) => join(dirname(path), stem)));
  const inputs = all.filter(
    ({ path, stem, entities }) => stems.has(join(dirname(path), stem)) || (entities.has('sub') && SIDECAR.test(stem)),
  );
  return { files, inputs: inputs.map(({ path }) => path) };
}

function nothingFound(
  paths: readonly string[],
  nameless: number,
  unread: readonly RecordingFile[],
  names: string | undefined,
): TheoremkitError {
  let cause = 'The formats are EDF, BDF, BrainVision (name the .vhdr), .npy and tables.';
  if (nameless > 0 && names === undefined) {
    cause = `The ${plural(nameless, 'file')} there must say whose they are, as in sub-01_task-rest_eeg.edf. For other names, give \`names\` a pattern, such as '{subject}_{task}' or '{task}/{subject}'.`;
  } else if (nameless > 0) {
    cause = `\`names\` matches none of the ${plural(nameless, 'file')} there. It must match a whole name, without the extension.`;
  }
  if (unread.length > 0) cause = `Files in .${unread[0].extension} are not read: export them as EDF or BrainVision.`;
  return new TheoremkitError(
    'INVALID_DATA',
    `There are no recordings in ${paths.length > 1 ? 'those paths' : paths[0]}. ${cause}`,
  );
}

function keyOf(entities: RecordingFile['entities']): string {
  return [...entities]
    .filter(([key]) => !PROCESSING.includes(key))
    .map(([key, value]) => `${key}-${identityOf(value)}`)
    .sort()
    .join('_');
}

/** Of one name in several formats or folders, the best. Two names for one recording are for the user to choose between. */
function oneOfEach(files: readonly RecordingFile[]): RecordingFile[] {
  const best = new Map<string, RecordingFile>();
  for (const file of files) {
    const key = keyOf(file.entities);
    const rival = best.get(key);
    const isTwin =
      rival?.stem.toLowerCase() === file.stem.toLowerCase() &&
      (rival.extension !== file.extension || rival.path === file.path);
    if (rival && !isTwin) {
      throw new TheoremkitError(
        'INVALID_DATA',
        `${rival.name} and ${file.name} are named as the same recording. Remove one, name a folder that has only one, or tell them apart with run-1 and run-2, or with {run} in \`names\`.`,
      );
    }
    if (!rival || FORMATS.indexOf(file.extension) < FORMATS.indexOf(rival.extension)) best.set(key, file);
  }
  return [...best.values()];
}

function filesUnder(root: string, readName: NameReader): RecordingFile[] {
  const list = (folder: string): string[] => onDisk(folder, () => readdirSync(folder)).sort(inReadingOrder);
  if (!onDisk(root, () => statSync(root)).isDirectory())
    return [describe(root, basename(root), list(dirname(root)), readName)];
  const files: RecordingFile[] = [];
  const [folders, seen] = [[root], new Set<string>()];
  for (const folder of folders) {
    const real = realpathSync(folder);
    if (seen.has(real)) continue;
    seen.add(real);
    const names = list(folder);
    for (const name of names.filter((one) => !SKIPPED_FOLDER.test(one))) {
      const path = join(folder, name);
      // A link that leads nowhere counts as a file, and is reported if it is needed.
      const kind = kindOf(path);
      if (kind === 'folder') folders.push(path);
      else if (kind === 'file') files.push(describe(path, relative(root, path), names, readName));
    }
    if (files.length > MOST_FILES)
      throw new TheoremkitError(
        'LIMIT_EXCEEDED',
        `${root} has over ${plural(MOST_FILES, 'file')}. Name the study's own folder.`,
      );
  }
  return files.sort((a, b) => inReadingOrder(a.name, b.name));
}

function kindOf(path: string): 'file' | 'folder' | 'other' {
  try {
    const found = statSync(path);
    return found.isDirectory() ? 'folder' : found.isFile() ? 'file' : 'other';
  } catch {
    return 'file';
  }
}

/** run-2 comes before run-10. */
function inReadingOrder(a: string, b: string): number {
  const [first, second] = [a, b].map((name) => name.replace(/\d+/g, (digits) => digits.padStart(20, '0')));
  return first < second ? -1 : Number(first > second);
}

function describe(path: string, name: string, neighbours: readonly string[], readName: NameReader): RecordingFile {
  const [, stem = basename(path), extension = ''] = /^(.+?)\.([^.]+(?:\.gz)?)$/i.exec(basename(path)) ?? [];
  const entities = readName(join(dirname(path), stem));
  return { path, name, stem, extension: extension.toLowerCase(), entities, neighbours };
}

/** The path of the first of these names that is beside `file`, in any case. */
export function beside({ path, neighbours }: RecordingFile, ...names: (string | undefined)[]): string | undefined {
  const found = names.flatMap(
    (name) =>
      neighbours.find((one) => one === name) ??
      neighbours.find((one) => one.toLowerCase() === name?.toLowerCase()) ??
      [],
  );
  return found.length > 0 ? join(dirname(path), found[0]) : undefined;
}
