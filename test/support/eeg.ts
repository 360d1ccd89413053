// Generated EEG, and writers of its file formats. They share no code with the readers.
import { createRandom } from '@theoremkit/core';

/**
 * Noise through a mixing of the person's own, plus a 10 Hz rhythm of size `rhythm` on the channel `at`.
 * The same `person` has the same mixing, and `take` chooses the noise.
 */
export function simulate({
  person = 0,
  take = 0,
  rhythm = 0,
  at = 0,
  size = 3,
  seconds = 16,
  sampleRate = 64,
  seed = 0,
}) {
  const own = createRandom(seed).stream(person);
  const noise = own.stream(take);
  const length = Math.round(seconds * sampleRate);
  const sources = Array.from({ length: size }, () => new Float64Array(length).map(() => noise.float() - 0.5));
  const signals = sources.map((source, c) => {
    const [gain, leak, next] = [20 + 8 * own.float(), 6 * own.normal(), sources[(c + 1) % size]];
    const wave = (t) => (c === at && rhythm ? rhythm * Math.sin((20 * Math.PI * t) / sampleRate) : 0);
    return source.map((value, t) => gain * value + leak * next[t] + wave(t));
  });
  return { channels: signals.map((_, c) => ['Oz', 'Cz', 'Fz'][c] ?? `E${c}`), sampleRate, signals };
}

/** A recording of each task for each person. The task at place k > 0 has the rhythm on channel k − 1. */
export function cohort({ people = 6, tasks = ['rest', 'focus'], sessions = [undefined], rhythm = 12, ...more } = {}) {
  return Array.from({ length: people }, (_, person) =>
    sessions.flatMap((session) =>
      tasks.map((task, k) => ({
        ...simulate({ person, take: `${session} ${task}`, rhythm: k > 0 ? rhythm : 0, at: k - 1, ...more }),
        subject: String(person + 1).padStart(2, '0'),
        session,
        task,
      })),
    ),
  ).flat();
}

/** Events of 2 s in random order, with the rhythm during those called `on`. */
export function trials({ count = 16, rhythm = 12, ...more } = {}) {
  const recording = simulate({ seconds: 2 * count, ...more });
  const random = createRandom(more.seed ?? 0).stream(`${more.person} ${more.take}`);
  const labels = random.shuffle(Array.from({ length: count }, (_, i) => ['on', 'off'][i % 2]));
  const { signals, sampleRate } = recording;
  for (const t of signals[0].keys()) {
    if (labels[Math.floor(t / 2 / sampleRate)] === 'on')
      signals[0][t] += rhythm * Math.sin((20 * Math.PI * t) / sampleRate);
  }
  return { ...recording, events: labels.map((label, i) => ({ label, start: 2 * i, duration: 2 })) };
}

export const PATIENT = 'Haagse_Harry';

/** Records of 1 s, with ±400 µV over the whole digital range. `onsets` gives each record's time on the clock. */
export function toEdf(
  { channels, sampleRate, signals, events },
  { unit = 'uV', bdf = false, onsets = undefined } = {},
) {
  const [width, records] = [bdf ? 3 : 2, signals[0].length / sampleRate];
  const top = 2 ** (8 * width - 1) - 1;
  const limit = { mV: 0.4, V: 0.0004 }[unit] ?? 400;
  const notes = (events ?? []).map(
    ({ label, start, duration }) => `+${start}${duration ? `\x15${duration}` : ''}\x14${label}\x14\0`,
  );
  const isPlus = Boolean(events || onsets);
  const noteCount = 10 + Buffer.byteLength(notes.join(''));
  const rows = [
    ...channels.map((name, c) => [name, '', unit, -limit, limit, -top, top, '', signals[c].length / records, '']),
    ...(isPlus ? [[`${bdf ? 'B' : 'E'}DF Annotations`, '', '', -1, 1, -top - 1, top, '', noteCount, '']] : []),
  ];
  const kind = isPlus ? `${bdf ? 'B' : 'E'}DF+${onsets ? 'D' : 'C'}` : '';
  const general = [bdf ? '\xffBIOSEMI' : 0, `X M 02-MAY-1951 ${PATIENT}`, 'Startdate X X X X', '01.01.00', '00.00.00'];
  const header = [
    ...[...general, 256 * (rows.length + 1), kind, records, 1, rows.length].map((field, i) =>
      String(field).padEnd([8, 80, 80, 8, 8, 8, 44, 8, 8, 4][i]),
    ),
    ...[16, 80, 8, 8, 8, 8, 8, 80, 8, 32].flatMap((size, i) => rows.map((row) => String(row[i]).padEnd(size))),
  ];
  const body = Buffer.alloc(records * width * rows.reduce((total, row) => total + row[8], 0));
  for (let record = 0, at = 0; record < records; record++) {
    for (const signal of signals) {
      const count = signal.length / records;
      for (let t = record * count; t < (record + 1) * count; t++)
        at = body.writeIntLE(Math.round((signal[t] / 400) * top), at, width);
    }
    if (!isPlus) continue;
    body.write(`+${onsets?.[record] ?? record}\x14\x14\0${record === 0 ? notes.join('') : ''}`, at);
    at += noteCount * width;
  }
  return Buffer.concat([Buffer.from(header.join(''), 'latin1'), body]);
}

function pack(signals, isChannelFirst, width, write) {
  const [size, length] = [signals.length, signals[0].length];
  const bytes = Buffer.alloc(size * length * width);
  for (const [c, signal] of signals.entries()) {
    for (let t = 0; t < length; t++) write(bytes, signal[t], width * (isChannelFirst ? c * length + t : t * size + c));
  }
  return bytes;
}

export function toNpy({ signals }, { type = '<f4', fortran = false } = {}) {
  const header = `${`{'descr': '${type}', 'fortran_order': ${fortran ? 'True' : 'False'}, 'shape': (${signals.length}, ${signals[0].length}), }`.padEnd(117)}\n`;
  const method = `write${type[2] === '4' ? 'Float' : 'Double'}${type[0] === '<' ? 'LE' : 'BE'}`;
  const body = pack(signals, !fortran, Number(type[2]), (bytes, value, at) => bytes[method](value, at));
  return Buffer.concat([Buffer.from(`\x93NUMPY\x01\0\x76\0${header}`, 'latin1'), body]);
}

/** In steps of 0.02 µV. The header names its other files `stem`. */
export function toBrainVision(
  { channels, sampleRate, signals, events = [] },
  { stem = PATIENT, float = false, vectorized = false, encoding = 'utf8' } = {},
) {
  const common = ['[Common Infos]', `Codepage=${encoding === 'utf8' ? 'UTF-8' : 'ANSI'}`, `DataFile=${stem}.eeg`];
  const text = (...lines) => Buffer.from(lines.flat().join('\r\n'), encoding);
  return {
    header: text(
      'Brain Vision Data Exchange Header File Version 1.0',
      [
        ...common,
        `MarkerFile=${stem}.vmrk`,
        'DataFormat=BINARY',
        `DataOrientation=${vectorized ? 'VECTORIZED' : 'MULTIPLEXED'}`,
      ],
      [`NumberOfChannels=${channels.length}`, `SamplingInterval=${1e6 / sampleRate}`],
      ['[Binary Infos]', `BinaryFormat=${float ? 'IEEE_FLOAT_32' : 'INT_16'}`, '[Channel Infos]'],
      channels.map((name, c) => `Ch${c + 1}=${name.replace(',', '\\1')},,0.02,µV`),
    ),
    data: pack(signals, vectorized, float ? 4 : 2, (bytes, value, at) =>
      float ? bytes.writeFloatLE(50 * value, at) : bytes.writeInt16LE(Math.round(50 * value), at),
    ),
    markers: text(
      'Brain Vision Data Exchange Marker File, Version 1.0',
      [...common, '[Marker Infos]', 'Mk1=New Segment,,1,1,0'],
      events.map(
        ({ label, start, duration = 0 }, i) =>
          `Mk${i + 2}=Stimulus,${label},${start * sampleRate + 1},${duration * sampleRate || 1},0`,
      ),
    ),
  };
}

/** The recordings as the files of a BIDS folder. */
export function toBids(recordings, folder) {
  return Object.fromEntries(
    recordings.map((recording) => {
      const levels = [`sub-${recording.subject}`, ...(recording.session ? [`ses-${recording.session}`] : [])];
      return [`${folder}/${levels.join('/')}/eeg/${levels.join('_')}_task-${recording.task}_eeg.edf`, toEdf(recording)];
    }),
  );
}
