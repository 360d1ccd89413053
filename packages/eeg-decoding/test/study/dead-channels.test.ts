import { cohort } from 'test/support/eeg.js';
import { expect, test } from 'vitest';
import { evaluateDecoder, fitDecoder } from '../../src/index.js';

const DEATHS = [
  ['zero', () => 0],
  ['at the rail', () => 400],
  ['rounding noise', (value) => 7 + Math.sign(value) / 50],
  ['missing', () => NaN],
];
const killed = (one, death, { channels = [1], from = 0, to = Infinity } = {}) => ({
  ...one,
  signals: one.signals.map((signal, c) =>
    signal.map((value, t) => (channels.includes(c) && t >= 64 * from && t < 64 * to ? death(value) : value)),
  ),
});
const TASK = { target: 'task', method: 'csp' };
const PEOPLE = cohort();
const { model } = fitDecoder(PEOPLE, TASK);

test.each(DEATHS)('a channel that is %s in one state is left out of both', (_, death) => {
  const alike = cohort({ rhythm: 0 });
  const { warnings, ...expected } = evaluateDecoder(alike, { ...TASK, ignore: ['Cz'] });
  for (const task of ['rest', 'focus']) {
    const recordings = alike.map((one) => (one.task === task ? killed(one, death) : one));
    expect(evaluateDecoder(recordings, TASK)).toEqual({
      ...expected,
      warnings: [expect.stringMatching(/flat or missing in 6 recordings.*"Cz"/)],
    });
  }
});

test.each(DEATHS)('a channel that is %s for a while costs those windows, and throughout is refused', (_, death) => {
  const brief = killed(PEOPLE[0], death, { from: 6.25, to: 7.75 });
  expect(fitDecoder(PEOPLE.with(0, brief), TASK)).toMatchObject({
    excludedRows: 2,
    warnings: [expect.stringMatching('^Left out 2 windows.*`ignore` "Cz"')],
  });
  expect(model.predict(brief).flatMap(({ label, start }) => (label === null ? [start] : []))).toEqual([4, 6]);
  expect(() => model.predict(killed(PEOPLE[0], death))).toThrow('The decoder needs "Cz"');
});

test('a channel that never lived in training changes no prediction, and costs no second reading', () => {
  let loads = 0;
  const lazy = PEOPLE.map((one) => ({ task: one.task, load: () => ++loads && killed(one, () => 0) }));
  const fitted = fitDecoder(lazy, TASK).model;
  expect(loads).toBe(PEOPLE.length);
  expect(fitted.predict(PEOPLE[0])).toEqual(fitted.predict(killed(PEOPLE[0], () => 0)));
});

test.each([0, 3])('a wrecked recording at place %i goes, and not the channels of all', (at) => {
  const wrecked = killed(PEOPLE[at], () => 0, { channels: [0, 1] });
  expect(fitDecoder(PEOPLE.with(at, wrecked), TASK)).toMatchObject({
    excludedRows: 7,
    model: { settings: { channels: ['Oz', 'Cz', 'Fz'] } },
  });
});

test('unused inputs are left out, however many, even if one recording is blank', () => {
  const unused = cohort({ size: 6 }).map((one, i) =>
    killed(one, () => 0, { channels: [0, 1, 2, 3, 4, 5].slice(i === 3 ? 0 : 2) }),
  );
  expect(fitDecoder(unused, TASK)).toMatchObject({ excludedRows: 7, model: { settings: { channels: ['Oz', 'Cz'] } } });
});

test('a second reading takes the same shots', () => {
  const twice = cohort({ people: 2, sessions: [1, 2] });
  const options = { ...TASK, sessions: [1, 2], shots: 2 };
  expect(
    evaluateDecoder(
      twice.with(
        5,
        killed(twice[5], () => 0),
      ),
      options,
    ).subjects,
  ).toEqual(evaluateDecoder(twice, { ...options, ignore: ['Cz'] }).subjects);
});

test('a misspelt name in ignore is refused, unlike one that a parser has already dropped', () => {
  expect(() => fitDecoder(PEOPLE, { ...TASK, ignore: ['Czz'] })).toThrow('"Czz", which no recording has');
  const parsed = PEOPLE.map((one) => ({ ...one, ignored: ['CZZ'] }));
  expect(fitDecoder(parsed, { ...TASK, ignore: ['Czz'] }).model.toJSON()).toEqual(model.toJSON());
});
