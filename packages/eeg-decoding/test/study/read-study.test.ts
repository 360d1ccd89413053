import { cohort, PATIENT, simulate, toBrainVision, toEdf, trials } from 'test/support/eeg.js';
import { expect, test } from 'vitest';
import { bandPower, evaluateDecoder, fitDecoder, parseBrainVision, parseEdf } from '../../src/index.js';

const PEOPLE = cohort({ people: 2 });
const fit = (recordings, options = {}) => fitDecoder(recordings, { target: 'task', method: 'csp', ...options });
const changing = (change, at = 1) => PEOPLE.with(at, { ...PEOPLE[at], ...change(PEOPLE[at]) });
const weights = (recordings) => fit(recordings).model.toJSON().weights;
const filled =
  (value, from, to) =>
  ({ signals }) => ({ signals: signals.map((signal) => signal.slice().fill(value, 64 * from, 64 * to)) });

test('lazy recordings are loaded once each, in turn, and only if they are needed', () => {
  const loaded = [];
  const lazy = [...PEOPLE, { subject: 9, task: 'sleep' }].map(({ subject, task, ...signals }, i) => ({
    subject,
    task,
    load: () => loaded.push(i) && signals,
  }));
  expect(fit(lazy, { classes: ['rest', 'focus'] }).model.toJSON().weights).toEqual(weights(PEOPLE));
  expect(loaded).toEqual([0, 1, 2, 3]);
});

test('channels are matched by name, whatever their order, case or decoration', () => {
  const shuffled = changing(({ signals: [oz, cz, fz] }) => ({
    channels: ['EEG FZ-REF', 'Pz', 'oz', 'EKG', 'Cz..'],
    signals: [fz, oz, oz, oz, cz],
  }));
  expect(weights(shuffled)).toEqual(weights(PEOPLE));
  expect(fit(shuffled).warnings).toEqual([
    'Left out the channels that are not EEG: "EKG".',
    'Left out the channels that the first recording lacks: "Pz".',
  ]);
  const lacking = changing(() => ({ channels: ['Oz', 'Cz', 'Pz'], name: 'b.edf' }));
  expect(() => fit(lacking)).toThrow('b.edf: There is no channel "Fz"');
  expect(fit(lacking, { ignore: ['Fz'] }).model.settings.channels).toEqual(['Oz', 'Cz']);
});

test('another rate or unit is refused', () => {
  expect(() => fit(changing(() => ({ sampleRate: 128 })))).toThrow(
    'Recording 2: Its rate is 128 Hz, but that of Recording 1 is 64 Hz.',
  );
  const inVolts = changing(({ signals }) => ({ signals: signals.map((signal) => signal.map((value) => value / 1e6)) }));
  for (const recenter of [false, true]) expect(() => fit(inVolts, { recenter })).toThrow(/times smaller.*units differ/);
  expect(() => fit(cohort({ people: 2, sampleRate: 50 }))).toThrow('50 Hz is too low for the band 4-30 Hz');
});

test('a copy in another format is left out, or refused if it has other labels', () => {
  const [original, ...others] = PEOPLE;
  const [edf, copy] = [parseEdf(toEdf(original)), parseBrainVision(toBrainVision(original))].map((signals) => ({
    ...original,
    ...signals,
  }));
  expect(fit([edf, ...others, { ...copy, subject: 'sub-1' }])).toMatchObject({
    rows: 28,
    warnings: ['Left out 1 copy of another recording.'],
  });
  expect(() => fit([edf, ...others, { ...copy, subject: '03' }])).toThrow(
    'Recording 1 and Recording 5 hold the same signals',
  );
});

test('a shared hum or one huge channel does not make two recordings copies', () => {
  const add = (wave) =>
    PEOPLE.map((one) => ({
      ...one,
      signals: one.signals.map((signal, c) => signal.map((value, t) => value + wave(t, c))),
    }));
  expect(fit(add((t, c) => (c === 0 ? 1e4 * Math.sin(t) : 0))).rows).toBe(28);
  expect(fit(add((t) => 1e4 * Math.sin(Math.PI * t)).map((one) => ({ ...one, sampleRate: 100 }))).warnings).toEqual([]);
});

test.each([
  ['missing samples', filled(NaN, 7, 7.5), 2],
  ['flat stretches', filled(3, 8, 16), 4],
  ['marked artefacts', () => ({ events: [{ label: 'BAD_blink', start: 7, duration: 0.5 }] }), 2],
])('windows with %s are counted, and spoil no others', (_, change, excludedRows) => {
  for (const method of ['tangent', 'band-power'])
    expect(fit(changing(change), { method })).toMatchObject({ rows: 28 - excludedRows, excludedRows });
});

test("no window and no filter's tail crosses a gap", () => {
  const jump = (size) =>
    changing(({ signals }) => ({
      gaps: [8],
      signals: signals.map((signal) => signal.map((value, t) => value + (t >= 512) * size)),
    }));
  expect(fit(jump(0)).rows).toBe(27);
  expect(weights(jump(5000)).flat()).toEqual(
    weights(jump(0))
      .flat()
      .map((value) => expect.closeTo(value, 3)),
  );
});

test('what lies beyond a piece does not make its end a dropout', () => {
  const paused = (gaps) => fit(changing((one) => ({ ...filled(3, 7.625, 8.375)(one), gaps }))).excludedRows;
  expect([paused([]), paused([8])]).toEqual([3, 0]);
});

test('a window that is all but flat does not swamp the training', () => {
  const [first, ...others] = cohort();
  const dead = { ...first, signals: first.signals.map((signal) => signal.map((_, t) => Number(t === 0))) };
  expect(evaluateDecoder([dead, ...others], { target: 'task', method: 'band-power' }).score).toBeGreaterThan(0.9);
});

test('a rate that no amplifier has is refused before anything is sized by it', () => {
  const lying = PEOPLE.map((one) => ({ ...one, ...parseEdf(toEdf(one).fill('0.000001', 244, 252)) }));
  expect(() => fit(lying, { method: 'band-power' })).toThrow('no EEG has over');
  expect(() => bandPower(new Float64Array(90_000), { sampleRate: 44_100, bands: [[1, 20_000]] })).toThrow(
    'Narrow `bands`',
  );
});

test("1 and '1' are one class", () => {
  const spelt = (i, label) => (i < 2 ? label : String(label));
  expect(fit(PEOPLE.map((one, i) => ({ ...one, task: spelt(i, i % 2) }))).model.classes).toEqual([0, 1]);
  const recording = trials();
  const events = recording.events.map((event, i) => ({ ...event, label: spelt(i % 4, i % 2) }));
  expect(fit([{ ...recording, events }], { target: 'events' }).model.classes).toEqual([0, 1]);
});

test("a note in each of one person's recordings stays private", () => {
  const recordings = [0, 1, 2, 3].map((take) => {
    const { events, ...signals } = trials({ person: take >> 1, take, count: 8 });
    const noted = take < 2 ? events.with(7, { ...events[7], label: PATIENT }) : events;
    return { ...signals, subject: take >> 1, events: noted };
  });
  const result = evaluateDecoder(recordings, { target: 'events', method: 'csp' });
  expect(JSON.stringify(result)).not.toContain(PATIENT);
  expect(result).toMatchObject({ classes: ['off', 'on'], warnings: [expect.stringMatching('^Left out 2 events')] });
});

test('a flat channel, as a reference is, does no harm', () => {
  const referenced = cohort().map((one) => ({ ...one, signals: one.signals.with(2, new Float64Array(1024)) }));
  for (const method of ['tangent', 'csp', 'band-power'])
    expect(evaluateDecoder(referenced, { target: 'task', method }).score).toBeGreaterThan(0.9);
});

test('events set the window, end where the next begins, and notes stay private', () => {
  const recording = trials();
  const withEvents = (events, options) => fitDecoder([{ ...recording, events }], { target: 'events', ...options });
  const moments = recording.events.map(({ label, start }) => ({ label, start }));
  for (const events of [recording.events, moments, recording.events.map((event) => ({ ...event, duration: 5 }))]) {
    expect(withEvents(events)).toMatchObject({
      rows: 16,
      model: { classes: ['off', 'on'], settings: { windowSeconds: 2 } },
    });
  }
  const noted = withEvents([...moments, { label: PATIENT, start: 31.5 }]);
  expect(JSON.stringify(noted)).not.toContain(PATIENT);
  expect(noted.model.settings.windowSeconds).toBe(1.5);
  expect(noted.warnings[0]).toMatch('1 event whose label occurs only once');
  expect(() => withEvents([{ label: PATIENT, start: 1 }])).toThrow(
    /^Fewer than two kinds of event occur twice. Name those to tell apart in `classes`.$/,
  );
  expect(() => withEvents(moments, { windowSeconds: 3 })).toThrow(
    'There is no usable window of 3 s for "off", "on": the events are too short',
  );
});

test('spectra are densities by state', () => {
  const { spectra, classes } = evaluateDecoder(PEOPLE, { target: 'task', spectra: true });
  const [focus, rest] = spectra.densities.map((densities) => densities[spectra.frequencies.indexOf(10)]);
  expect(classes).toEqual(['focus', 'rest']);
  // A sine's power, 72, over the taper's bandwidth of 0.75 Hz, on one channel of three.
  expect((focus - rest) / 32).toBeCloseTo(1, 0);
});

test('recordings that cannot be told apart by their labels are refused before any is loaded', () => {
  const unread = PEOPLE.map(({ subject, task }) => ({ subject, task, load: () => expect.unreachable() }));
  expect(() => fit(unread, { target: 'tsak' })).toThrow('It can be "subject", "task", "events"');
  expect(() => fit(unread, { classes: ['rest', 'sleep'] })).toThrow('`classes` names "sleep"');
  expect(() => fit(unread.filter(({ task }) => task === 'rest'))).toThrow('nothing to tell apart');
  expect(() => fit([...unread, { ...simulate({}), task: 'rest' }])).toThrow('Recording 5 has no subject');
});
