import { TheoremkitError } from '@theoremkit/core';
import fc from 'fast-check';
import { PATIENT, simulate, toBrainVision, toEdf, toNpy } from 'test/support/eeg.js';
import { theorem } from 'test/support/theorem.js';
import { expect } from 'vitest';
import { parseBrainVision, parseEdf, parseNpy } from '../../src/index.js';

const EVENTS = [
  { label: 'été', start: 0.5, duration: 0.25 },
  { label: 'go', start: 1, duration: 0 },
];
const recordings = fc
  .record({
    seed: fc.nat(),
    size: fc.integer({ min: 1, max: 4 }),
    sampleRate: fc.constantFrom(8, 20),
    seconds: fc.constant(2),
  })
  .map((options) => ({ ...simulate(options), events: EVENTS }));

/** Each writes a recording, and gives the bytes with a way to read them back. */
const formats = fc.oneof(
  fc
    .record({ bdf: fc.boolean(), unit: fc.constantFrom('uV', 'µV', 'mV', 'V', '') })
    .map((how) => (recording) => [toEdf(recording, how), parseEdf]),
  fc
    .record({ float: fc.boolean(), vectorized: fc.boolean(), encoding: fc.constantFrom('utf8', 'latin1') })
    .map((how) => (recording) => {
      const files = toBrainVision(recording, how);
      return [files.data, (data) => parseBrainVision({ ...files, data }), true];
    }),
  fc.record({ type: fc.constantFrom('<f4', '>f4', '<f8', '>f8'), fortran: fc.boolean() }).map((how) => (recording) => [
    toNpy(recording, how),
    (bytes) => ({
      ...parseNpy(bytes, { sampleRate: recording.sampleRate, names: recording.channels }),
      events: EVENTS,
    }),
  ]),
);

function errorOf(read) {
  try {
    read();
  } catch (error) {
    return error;
  }
  return undefined;
}

theorem(
  {
    claim: 'every format and layout gives back the microvolts and events that were written',
    source: 'derived',
    runs: 0.5,
  },
  [recordings, formats],
  (recording, write) => {
    const [bytes, read] = write(recording);
    const { signals, ...rest } = read(bytes);
    expect(rest).toEqual({
      channels: recording.channels,
      sampleRate: recording.sampleRate,
      events: EVENTS,
      gaps: [],
      leftOut: [],
      ignored: [],
    });
    const errors = recording.signals.flatMap((signal, c) =>
      Array.from(signal, (value, t) => Math.abs(value - signals[c][t])),
    );
    expect(Math.max(...errors)).toBeLessThan(0.0101);
  },
);

theorem(
  { claim: 'a file that is cut short is refused, wherever its header can show it', source: 'derived' },
  [recordings, formats, fc.nat()],
  (recording, write, at) => {
    const [bytes, read, hasNoLength] = write(recording);
    // BrainVision need not declare its length, so only a cut within a sample shows.
    const length = hasNoLength ? (at % bytes.length) | 1 : at % bytes.length;
    expect(errorOf(() => read(bytes.subarray(0, length)))).toMatchObject({ code: 'INVALID_FILE' });
  },
);

theorem(
  { claim: 'a damaged header is read or refused, and neither way shows the patient', source: 'derived' },
  [recordings, fc.nat(700), fc.nat(200), fc.constantFrom('', '9', '-1', '99999999', '1e99', '\0', 'x')],
  (recording, at, shift, text) => {
    const [edf, files] = [toEdf(recording), toBrainVision(recording)];
    edf.write(text, at);
    files.header.write(text, at % files.header.length);
    const moved = Buffer.concat([edf.subarray(0, 8), Buffer.alloc(shift, ' '), edf.subarray(8)]);
    for (const read of [() => parseEdf(edf), () => parseEdf(moved), () => parseBrainVision(files)]) {
      const error = errorOf(read);
      if (error) expect(error).toBeInstanceOf(TheoremkitError);
      expect(error?.message ?? JSON.stringify({ ...read(), signals: [] })).not.toMatch(
        new RegExp(PATIENT.replace('_', '|')),
      );
    }
  },
);
