import { readFileSync } from 'node:fs';
import { cohort, simulate, trials } from 'test/support/eeg.js';
import { expect, test } from 'vitest';
import { EegDecoder, evaluateDecoder, fitDecoder } from '../../src/index.js';

const PEOPLE = cohort({ people: 4, rhythm: 3 });
const STORED = readFileSync(new URL('../fixtures/eeg-decoder-v1.json', import.meta.url), 'utf8');
const NEW = simulate({ person: 9, rhythm: 12, seconds: 10 });

test('version 1 keeps opening, and predicts what it did', () => {
  const model = EegDecoder.fromJSON(STORED);
  expect(String(model)).toBe('Decoder of task ("focus", "rest"): tangent, 3 channels at 64 Hz, windows of 4 s');
  expect(model.predict(NEW).map(({ start, label }) => [start, label])).toEqual(
    [0, 2, 4, 6].map((start) => [start, 'focus']),
  );
  expect(model.predict(NEW)[0].probabilities[0]).toBeCloseTo(0.900326, 5);
});

test.each(['tangent', 'csp', 'filter-bank', 'band-power'])(
  'a saved %s decoder labels a person as their fold did',
  (method) => {
    for (const recenter of [false, true]) {
      const options = { target: 'task', method, recenter };
      const model = EegDecoder.fromJSON(JSON.stringify(fitDecoder(PEOPLE.slice(2), options).model));
      const right = model
        .predict(PEOPLE.slice(0, 2))
        .filter(({ recording, label }) => label === PEOPLE[recording].task);
      expect(right).toHaveLength(evaluateDecoder(PEOPLE, options).subjects[0].correct);
    }
  },
);

test('a decoder of events labels each event, or else every window', () => {
  const { model } = fitDecoder([trials()], { target: 'events' });
  const later = trials({ take: 1 });
  expect(model.predict(later).map(({ label }) => label)).toEqual(later.events.map(({ label }) => label));
  expect(model.predict({ ...later, events: [] })).toHaveLength(31);
});

test('what a decoder cannot label is null or refused', () => {
  const model = EegDecoder.fromJSON(STORED);
  const each = (change) => ({ ...NEW, signals: NEW.signals.map(change) });
  expect(model.predict(each((signal) => signal.with(0, NaN))).map(({ label }) => label)).toEqual([
    null,
    'focus',
    'focus',
    'focus',
  ]);
  expect(() => model.predict(each((signal) => signal.slice(0, 100)))).toThrow('window of 4 s');
  expect(() => model.predict(each((signal) => signal.map((value) => value / 1000)))).toThrow('units differ');
  expect(() => fitDecoder(PEOPLE, { target: 'task', recenter: true }).model.predict(NEW)).toThrow(
    'alone in its session',
  );
});

test.each([
  [{ weights: [[1], [2]] }, 'weights[0]'],
  [{ intercepts: [0, null] }, 'intercepts'],
  [{ spatial: [] }, 'spatial'],
  [{ classes: ['a', 'a'] }, 'classes'],
  [{ settings: { ...JSON.parse(STORED).settings, sampleRate: 10 } }, 'settings.bands'],
  [{ settings: { ...JSON.parse(STORED).settings, stepSeconds: 0 } }, 'settings.stepSeconds'],
  [{ settings: { ...JSON.parse(STORED).settings, sampleRate: 1e6 } }, 'settings.sampleRate'],
  [{ settings: { ...JSON.parse(STORED).settings, channels: ['Oz', 'oz', 'Cz'] } }, 'settings.channels'],
  [{ settings: { ...JSON.parse(STORED).settings, sampleRate: 1, bands: [[0.1, 0.2]] } }, 'settings.windowSeconds'],
  [{ spatial: [Array(3).fill([0, 0, 0])] }, 'spatial and weights'],
])('damage is named: %#', (change, path) => {
  expect(() => EegDecoder.fromJSON({ ...JSON.parse(STORED), ...change }).predict(NEW)).toThrow(`damaged: ${path} must`);
});
