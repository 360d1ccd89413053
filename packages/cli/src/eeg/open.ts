import { TheoremkitError } from '@theoremkit/core';
import { quote, quoteList } from '@theoremkit/core/internal/text';
import {
  brainVisionFileNames,
  type ChannelOptions,
  parseBrainVision,
  parseEdf,
  parseNpy,
  type Recording,
  type Signals,
} from '@theoremkit/eeg-decoding';
import { type ReadFlags, readData } from '../flags/read-flags.js';
import { inFile } from '../in-file.js';
import type { Warn } from '../output/terminal.js';
import { readClock } from './clock.js';
import { readBytes, reusingReader } from './disk.js';
import { beside, type RecordingFile } from './folder.js';
import type { LabelledFile } from './labels.js';
import { sidecarChannels, sidecarEvents, sidecarRate } from './sidecars.js';

export interface Opening extends ChannelOptions, ReadFlags {
  readonly sampleRate?: number;
  readonly withEvents: boolean;
}

/** The cleaned files of the L-FAME benchmark, whose rate is written only in its documentation. */
const L_FAME = { name: /_ses-(pre|pos)medita_task-[^_]+_eeg_preproc$/i, sampleRate: 250 };
/** The library is done with one recording before it loads the next. */
const readSamples = reusingReader();
const RATE_TOLERANCE = 0.02;
const MARK = /^bad[_ ]|boundary$/i;

/** Recordings that are read from disk when the library asks. Only tables are read now. */
export async function openRecordings(
  files: readonly LabelledFile[],
  opening: Opening,
  warn: Warn,
): Promise<Recording[]> {
  const recordings: Recording[] = [];
  const notes = new Set<string>();
  for (const file of files) {
    const { name, entities, labels } = file;
    const { names, notEeg } = await sidecarChannels(file, opening.encoding);
    const events = opening.withEvents ? await sidecarEvents(file, opening.encoding) : undefined;
    const others = opening.channels ? [] : notEeg;
    const read = await readerOf(file, { ...opening, ignore: [...(opening.ignore ?? []), ...others] }, names, notes);
    const load = (): Signals => {
      const signals = read();
      const kept = [...signals.channels.keys()].filter((i) => !others.includes(signals.channels[i]));
      return {
        ...signals,
        channels: kept.map((i) => signals.channels[i]),
        signals: kept.map((i) => signals.signals[i]),
        leftOut: [...(signals.leftOut ?? []), ...others],
        // The sidecar repeats the file's own events, but not always its marks of artefacts.
        ...(events && {
          events: [...events, ...(signals.events?.filter(({ label }) => MARK.test(String(label))) ?? [])],
        }),
      };
    };
    recordings.push({ subject: entities.get('sub'), session: entities.get('ses'), ...labels, name, load });
  }
  warn([...notes]);
  return recordings;
}

async function readerOf(
  file: RecordingFile,
  opening: Opening,
  names: string[] | undefined,
  notes: Set<string>,
): Promise<() => Signals> {
  const { path, name, extension } = file;
  const choice = { channels: opening.channels, ignore: opening.ignore };
  if (extension === 'edf' || extension === 'bdf') return () => parseEdf(readBytes(path, name, readSamples), choice);
  if (extension === 'vhdr') return () => readBrainVision(file, choice);

  let sampleRate = opening.sampleRate ?? sidecarRate(file);
  if (sampleRate === undefined && L_FAME.name.test(file.stem)) {
    sampleRate = L_FAME.sampleRate;
    notes.add(
      `Files named as L-FAME's are taken to have its rate, ${sampleRate} Hz. Give another with \`sampleRate\`.`,
    );
  }
  if (sampleRate !== undefined && !(sampleRate > 0))
    throw new TheoremkitError('INVALID_OPTION', `\`sampleRate\` must be above 0, got ${sampleRate}.`);
  if (extension === 'npy') {
    const options = { sampleRate: sampleRate ?? refuseWithoutRate(name), names };
    return () => parseNpy(readBytes(path, name, readSamples), options);
  }
  const signals = await readTable(file, { ...opening, sampleRate }, notes);
  return () => signals;
}

function refuseWithoutRate(name: string, timeColumn?: string): never {
  const why =
    timeColumn === undefined ? '' : `, and ${quote(timeColumn)} is not all numbers that rise steadily in seconds`;
  throw new TheoremkitError('INVALID_OPTION', `${name} does not store its rate${why}. Give it with \`sampleRate\`.`);
}

async function readTable({ path, name }: RecordingFile, opening: Opening, notes: Set<string>): Promise<Signals> {
  const { table, warnings } = await inFile(name, () => readData(path, opening, { usesRest: true }));
  for (const warning of warnings) notes.add(warning);
  const clock = readClock(table);
  if (!table.columns.some((column) => column.kind === 'numeric' && column.name !== clock?.column)) {
    throw new TheoremkitError(
      'INVALID_DATA',
      `${name} has no column of numbers to use as a channel. Its columns are ${quoteList(table.names)}.`,
    );
  }
  const sampleRate = opening.sampleRate ?? clock?.sampleRate ?? refuseWithoutRate(name, clock?.column);
  if (clock?.sampleRate !== undefined && Math.abs(clock.sampleRate / sampleRate - 1) > RATE_TOLERANCE) {
    notes.add(
      `The column ${quote(clock.column)} implies ${clock.sampleRate} Hz, but the rate given, ${sampleRate} Hz, was used.`,
    );
  }
  const channels = table.columns.flatMap((column) =>
    column.kind === 'numeric' && column.name !== clock?.column
      ? [{ name: column.name, samples: Float32Array.from(column.values) }]
      : [],
  );
  const names = channels.map((channel) => channel.name);
  return {
    channels: names,
    sampleRate,
    signals: channels.map(({ samples }) => samples),
    gaps: clock?.resumed.map((row) => row / sampleRate),
    leftOut: table.names.filter((column) => !names.includes(column)),
  };
}

/** Renaming the three files leaves the old names in the header, so those of the header itself are tried next. */
function readBrainVision(file: RecordingFile, choice: ChannelOptions): Signals {
  const { path, name, stem } = file;
  const header = readBytes(path, name);
  const wanted = brainVisionFileNames(header);
  const [data, markers] = [
    beside(file, wanted.data, `${stem}.eeg`, `${stem}.dat`),
    beside(file, wanted.markers, `${stem}.vmrk`),
  ];
  if (data === undefined)
    throw new TheoremkitError('FILE_ACCESS', `${name} has no data file beside it, such as ${stem}.eeg.`);
  return parseBrainVision(
    {
      header,
      data: readBytes(data, `the data of ${name}`, readSamples),
      markers: markers === undefined ? undefined : readBytes(markers, `the markers of ${name}`),
    },
    choice,
  );
}
