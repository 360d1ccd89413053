// The files in which BIDS describes a recording.

import { type Cell, TheoremkitError } from '@theoremkit/core';
import { findName } from '@theoremkit/core/internal/table';
import type { EegEvent } from '@theoremkit/eeg-decoding';
import { readData } from '../flags/read-flags.js';
import { inFile } from '../in-file.js';
import { readBytes } from './disk.js';
import { beside, type RecordingFile } from './folder.js';

function sidecar(file: RecordingFile, suffix: string): string | undefined {
  return beside(file, `${file.stem.replace(/_eeg(_.*)?$/i, '')}_${suffix}`);
}

async function readColumns(
  path: string,
  encoding: string | undefined,
): Promise<(...names: string[]) => Cell[] | undefined> {
  const { table } = await inFile(path, () =>
    readData(path, { encoding, header: true, categorical: ['name', 'trial_type'] }),
  );
  return (...names) =>
    names
      .flatMap((name) => findName(name, table.names) ?? [])
      .map((name) => table.values(name))
      .find((values) => values.some((value) => value !== null));
}

export async function sidecarEvents(
  file: RecordingFile,
  encoding: string | undefined,
): Promise<EegEvent[] | undefined> {
  const path = sidecar(file, 'events.tsv');
  // Some are only a header.
  if (path === undefined || !/\S\s*[\r\n]\s*\S/.test(String(readBytes(path, path)))) return undefined;
  const column = await readColumns(path, encoding);
  const [onsets, durations, labels] = [column('onset'), column('duration'), column('trial_type', 'value')];
  if (
    !onsets ||
    !labels ||
    [...onsets, ...(durations ?? [])].some((time) => time !== null && typeof time !== 'number')
  ) {
    throw new TheoremkitError(
      'INVALID_FILE',
      `${path} needs an onset and a duration in seconds, and a trial_type or a value.`,
    );
  }
  return labels.flatMap((label, row) =>
    label === null || onsets[row] === null
      ? []
      : [{ label: String(label), start: Number(onsets[row]), duration: Number(durations?.[row] ?? 0) }],
  );
}

/** All the channels' names, and those whose type is not EEG. */
export async function sidecarChannels(
  file: RecordingFile,
  encoding: string | undefined,
): Promise<{ names?: string[]; notEeg: string[] }> {
  const path = sidecar(file, 'channels.tsv');
  if (path === undefined) return { notEeg: [] };
  const column = await readColumns(path, encoding);
  const [names, types] = [column('name')?.map(String), column('type')];
  return { names, notEeg: names?.filter((_, row) => String(types?.[row] ?? 'EEG').toUpperCase() !== 'EEG') ?? [] };
}

export function sidecarRate(file: RecordingFile): number | undefined {
  const path = beside(file, `${file.stem}.json`) ?? sidecar(file, 'eeg.json');
  if (path === undefined) return undefined;
  const text = new TextDecoder().decode(readBytes(path, path));
  try {
    return Number(JSON.parse(text).SamplingFrequency) || undefined;
  } catch {
    throw new TheoremkitError('INVALID_FILE', `${path} is not a JSON object.`);
  }
}
