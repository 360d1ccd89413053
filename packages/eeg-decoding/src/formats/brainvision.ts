// Errors quote no file name from the header: recorders often name files after the patient.

import { TheoremkitError } from '@theoremkit/core';
import { checkOptions, isRecord } from '@theoremkit/core/internal/options';
import { formatCount, plural, quote } from '@theoremkit/core/internal/text';
import { CHANNEL_RULES, type ChannelOptions, chooseChannels } from '../channels.js';
import type { EegEvent, ParsedSignals } from '../recording.js';
import { type Bytes, invalidFile, latin1, microvoltsIn, readSamples, toBytes, viewOf } from './bytes.js';

/** The bytes of a recording's `.vhdr`, `.eeg` and `.vmrk`. */
export interface BrainVisionFiles {
  readonly header: Bytes;
  readonly data: Bytes;
  readonly markers?: Bytes;
}

type Sections = Map<string, Map<string, string>>;

const SAMPLE_TYPES = new Map([
  ['INT_16', ['int16', 2] as const],
  ['INT_32', ['int32', 4] as const],
  ['IEEE_FLOAT_32', ['float32', 4] as const],
]);

/** The names of the data and marker files that a `.vhdr` wants beside it. Any folder in them is dropped. */
export function brainVisionFileNames(header: Bytes): { data: string | undefined; markers: string | undefined } {
  const common = readSections(header, 'header').get('common infos');
  const beside = (key: string): string | undefined => common?.get(key)?.split(/[\\/]/).at(-1) || undefined;
  return { data: beside('datafile'), markers: beside('markerfile') };
}

/**
 * Reads a BrainVision recording, in microvolts. Markers become events, and a new segment becomes a gap.
 * @throws TheoremkitError if the data's size contradicts the header.
 */
export function parseBrainVision(files: BrainVisionFiles, options: ChannelOptions = {}): ParsedSignals {
  checkOptions(options, CHANNEL_RULES);
  if (!isRecord(files))
    throw new TheoremkitError('INVALID_DATA', 'The files must be an object: { header, data, markers }.');
  const sections = readSections(files.header, 'header');
  const data = toBytes(files.data, 'The data');
  const common = (key: string): string | undefined => sections.get('common infos')?.get(key)?.toUpperCase();
  const binary = (key: string): string | undefined => sections.get('binary infos')?.get(key)?.toUpperCase();
  const sample = SAMPLE_TYPES.get(binary('binaryformat') ?? '');
  if (common('dataformat') !== 'BINARY' || !sample || (common('datatype') ?? 'TIMEDOMAIN') !== 'TIMEDOMAIN') {
    throw invalidFile(
      'Only binary samples in time are read, as INT_16, INT_32 or IEEE_FLOAT_32. Export them as one of those.',
    );
  }
  const orientation = common('dataorientation') ?? 'MULTIPLEXED';
  if (!['MULTIPLEXED', 'VECTORIZED'].includes(orientation))
    throw invalidFile("The header's DataOrientation is unknown.");
  const sampleRate = 1e6 / Number(common('samplinginterval'));
  if (!(sampleRate > 0 && sampleRate < Infinity))
    throw invalidFile("The header's SamplingInterval is not a number above 0.");

  const all = readChannels(sections, Number(common('numberofchannels')));
  const [type, width] = sample;
  const length = data.length / (width * all.length);
  const declared = Number(common('datapoints') ?? length);
  if (!Number.isInteger(length) || length === 0 || length !== declared) {
    const expected = Object.is(declared, length) ? 'whole samples' : `${formatCount(declared)} samples`;
    throw invalidFile(
      `The data is cut short, or its header is wrong: ${plural(data.length, 'byte')} are not ${expected} of ${plural(all.length, 'channel')}.`,
    );
  }
  const { chosen, leftOut, ignored } = chooseChannels(
    all.map(({ name }) => name),
    options,
    (i) => all[i].isVoltage,
  );
  const [step, stride] = orientation === 'VECTORIZED' ? [width * length, width] : [width, width * all.length];
  const little = binary('usebigendianorder') !== 'YES';
  return {
    channels: chosen.map((i) => all[i].name),
    sampleRate,
    signals: chosen.map((i) =>
      readSamples(viewOf(data), type, { at: i * step, stride, length, scale: all[i].scale, little }),
    ),
    ...(files.markers === undefined ? { events: [], gaps: [] } : readMarkers(files.markers, sampleRate)),
    leftOut,
    ignored,
  };
}

function readChannels(sections: Sections, count: number): { name: string; scale: number; isVoltage: boolean }[] {
  const lines = sections.get('channel infos') ?? new Map<string, string>();
  if (count !== lines.size || count === 0) {
    throw invalidFile(`The header's NumberOfChannels does not fit its list of ${plural(lines.size, 'channel')}.`);
  }
  return Array.from({ length: count }, (_, i) => {
    const line = lines.get(`ch${i + 1}`);
    if (line === undefined) throw invalidFile(`The header lacks channel ${i + 1}.`);
    const [name, , resolution, unit = ''] = fieldsOf(line);
    const scale = Number(resolution || 1) * (microvoltsIn(unit) ?? 1);
    if (!Number.isFinite(scale) || scale === 0)
      throw invalidFile(`The header gives ${quote(name)} no usable resolution.`);
    return { name: name || String(i + 1), scale, isVoltage: microvoltsIn(unit) !== undefined };
  });
}

function readMarkers(file: Bytes, sampleRate: number): { events: EegEvent[]; gaps: number[] } {
  const [events, gaps]: [EegEvent[], number[]] = [[], []];
  for (const line of readSections(file, 'marker file').get('marker infos')?.values() ?? []) {
    const [type, description, position, size] = fieldsOf(line);
    // Positions count from 1, and a size of one sample marks a moment.
    const start = (Number(position || NaN) - 1) / sampleRate;
    const duration = Number(size) > 1 ? Number(size) / sampleRate : 0;
    if (!Number.isFinite(start + duration)) throw invalidFile('The marker file is damaged: a marker has no position.');
    if (type !== 'New Segment') {
      const label = type === 'Bad Interval' ? type : (description || type).replace(/ +/g, ' ');
      events.push({ label, start, duration });
    } else if (start > 0) gaps.push(start);
  }
  return { events, gaps };
}

function fieldsOf(line: string): string[] {
  return line.split(',').map((field) => field.replaceAll('\\1', ',').trim());
}

/** The settings in each section, with names in lower case. */
function readSections(file: Bytes, kind: string): Sections {
  const bytes = toBytes(file, `The ${kind}`);
  let text = latin1(bytes);
  if (/^(ï»¿|Codepage\s*=\s*UTF-8)/im.test(text)) text = new TextDecoder().decode(bytes);
  if (!/^\s*Brain ?Vision/i.test(text))
    throw invalidFile(`This is not a BrainVision ${kind}: it does not begin as one.`);
  const sections: Sections = new Map();
  let section = new Map<string, string>();
  for (const line of text.split(/[\r\n]+/).map((raw) => raw.trim())) {
    const equals = line.indexOf('=');
    // The rest is free text.
    if (line.toLowerCase() === '[comment]') break;
    if (line.startsWith('[')) {
      section = new Map();
      sections.set(line.slice(1, -1).toLowerCase(), section);
    } else if (equals > 0 && !line.startsWith(';')) {
      section.set(line.slice(0, equals).trim().toLowerCase(), line.slice(equals + 1).trim());
    }
  }
  return sections;
}
