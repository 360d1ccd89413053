import { simulate, toBrainVision, toEdf, toNpy } from 'test/support/eeg.js';
import { expect, test } from 'vitest';
import { brainVisionFileNames, parseBrainVision, parseEdf, parseNpy } from '../../src/index.js';

const SHORT = simulate({ seconds: 4, sampleRate: 8 });
const edit = (bytes, from, to) => Buffer.from(bytes.toString('latin1').replace(from, to), 'latin1');

test('EDF+D is split at its pauses, and events move from the clock to the samples', () => {
  const events = [
    { label: 'across', start: 1.5, duration: 9 },
    { label: 'during the pause', start: 5 },
    { label: 'after', start: 11, duration: 0.5 },
  ];
  expect(parseEdf(toEdf({ ...SHORT, events }, { onsets: [0.25, 1.25, 10, 11] }))).toMatchObject({
    gaps: [2],
    events: [
      { label: 'across', start: 1.25, duration: 1.25 },
      { label: 'after', start: 3, duration: 0.5 },
    ],
  });
});

test('records that go back in time are refused', () => {
  expect(() => parseEdf(toEdf(SHORT, { onsets: [5, 6, 0, 1] }))).toThrow('Record 3 begins before an earlier one');
});

test('channels that are not EEG are left out and named, and only the chosen need one rate', () => {
  const signals = [...SHORT.signals, new Float64Array(8), new Float64Array(4)];
  const file = (...more) => toEdf({ ...SHORT, channels: ['Oz', 'Cz', 'VEOG', ...more], signals });
  expect(parseEdf(file('ECG ECG', 'Resp chest'))).toMatchObject({
    channels: ['Oz', 'Cz'],
    leftOut: ['VEOG', 'ECG ECG', 'Resp chest'],
  });
  expect(() => parseEdf(file('Pz', 'Status'))).toThrow(/differ in rate: "Oz" has 8 Hz and "Pz" has 2 Hz/);
  expect(parseEdf(file('Pz', 'Status'), { channels: ['pz'] }).sampleRate).toBe(2);
  expect(parseEdf(file('Pz', 'Status'), { ignore: ['PZ'] }).channels).toEqual(['Oz', 'Cz']);
  expect(parseEdf(file('Plet', 'Status')).leftOut).toContain('Plet');
  expect(() => parseEdf(file('Pz', 'Status'), { channels: ['Oz', 'oz'] })).toThrow('"Oz" is there twice');
  expect(() => parseEdf(file('CZ', 'Status'))).toThrow('"Cz" is there twice');
  expect(() => parseEdf(toEdf(SHORT, { unit: 'degC' }))).toThrow('No EEG channel');
});

test("a header's count of records is checked, unless it is unknown", () => {
  const declaring = (count) => Buffer.from(toEdf(SHORT)).fill(String(count).padEnd(8), 236, 244);
  expect(() => parseEdf(declaring(99999999))).toThrow('declares 99,999,999 records, and the file holds 4');
  expect(() => parseEdf(declaring(3))).toThrow('The header is wrong');
  expect(parseEdf(declaring(-1)).signals[0]).toHaveLength(32);
});

test("BioSemi's trigger codes become events", () => {
  const status = SHORT.signals[0].map((_, t) => (400 * (0x100000 + (t >= 8 && t < 12 ? 7 : 0))) / (2 ** 23 - 1));
  const file = toEdf({ ...SHORT, channels: ['Oz', 'Status'], signals: [SHORT.signals[0], status] }, { bdf: true });
  expect(parseEdf(file).events).toEqual([{ label: '7', start: 1, duration: 0 }]);
});

test('BrainVision: segments, commas, declared lengths and files elsewhere', () => {
  const files = toBrainVision({ ...SHORT, channels: ['a,b', 'c', 'd'] }, { stem: '../../elsewhere/x' });
  const markers = Buffer.from(`${files.markers}\nMk2=New Segment,,17,1,0\nMk3=Bad Interval,UserDefined,9,4,0`);
  expect(parseBrainVision({ ...files, markers })).toMatchObject({
    channels: ['a,b', 'c', 'd'],
    gaps: [2],
    events: [{ label: 'Bad Interval', start: 1, duration: 0.5 }],
  });
  expect(brainVisionFileNames(files.header)).toEqual({ data: 'x.eeg', markers: 'x.vmrk' });
  const withHeader = (from, to) => () => parseBrainVision({ ...files, header: edit(files.header, from, to) });
  expect(withHeader('DataFormat', 'DataPoints=33\nDataFormat')).toThrow('are not 33 samples of 3 channels');
  expect(withHeader('BINARY', 'ASCII')).toThrow('Only binary');
  expect(withHeader('Channels=3', 'Channels=3000000000')).toThrow('does not fit its list of 3 channels');
});

test('.npy: samples may be the rows, and objects or more dimensions are refused', () => {
  const file = toNpy(SHORT, { fortran: true });
  const read = (from, to) => parseNpy(edit(file, from, to), { sampleRate: 8 });
  expect(read("True, 'shape': (3, 32)", "False,'shape': (32, 3)")).toEqual(parseNpy(file, { sampleRate: 8 }));
  expect(() => read("'<f4'", "'|O' ")).toThrow('float32 or float64');
  expect(() => read('(3, 32), ', '(3,4,8), ')).toThrow('two dimensions');
  expect(() => parseNpy(file, {})).toThrow('`sampleRate` must be');
});
