import { expect, test } from 'vitest';
import { Replica } from '../../src/method/replica.js';
import { maskOf, resolveSettings } from '../../src/method/settings.js';
import { refusal } from '../support.js';

/** A replica of one parameter, which each step raises by its scale. */
function climber(options, step = (x, { scale }) => x.set([x[0] + scale])) {
  const settings = resolveSettings(new Float64Array(1), { density: 1, rounds: 9, ...options });
  const replica = new Replica(0, new Float64Array(1), step, settings, 0);
  const mask = maskOf(settings, 1);
  /** Plays a round in which the average is its own offer, and gives how far each step went. */
  function round(steps, meanPace) {
    const before = replica.x[0];
    for (let i = 0; i < steps; i++) replica.step(1);
    const { values, pace } = replica.offer(1, mask);
    replica.settle(mask, values.slice(), meanPace);
    return { stride: (replica.x[0] - before) / steps, pace };
  }
  return { replica, round, miss: (average) => replica.miss(mask, Float64Array.of(average)) };
}

test('an offer’s pace is the steps of the round before', () => {
  const { round } = climber();
  expect([2, 3, 5, 1].map((steps) => round(steps, null).pace)).toEqual([null, 2, 3, 5]);
});

test.each([
  [true, 6, [1, 1, 3]],
  [true, null, [1, 1, 1]],
  [false, 6, [1, 1, 1]],
])('with rescale %s and a mean pace of %s, two steps a round have the scales %j', (rescale, meanPace, scales) => {
  const { round } = climber({ rescale });
  expect(scales.map(() => round(2, meanPace).stride)).toEqual(scales);
});

test('a reloaded replica forgets its scale and its pace', () => {
  const { replica, round } = climber({ rescale: true });
  for (let i = 0; i < 2; i++) round(2, 6);
  replica.reloaded();
  expect(round(2, 6)).toEqual({ stride: 1, pace: null });
});

test('a replica keeps its values after one miss, and copies the average after two', () => {
  const { replica, round, miss } = climber();
  round(2, null);
  miss(50);
  expect(replica.x[0]).toBe(2);
  miss(60);
  expect(replica.x[0]).toBe(60);
});

test('under `rescale`, it is the first step that must read the scale', () => {
  const readingAt = (when) => climber({ rescale: true }, (_, context) => context.step === when && context.scale);
  expect(readingAt(0).round(3, null).stride).toBe(0);
  expect(() => readingAt(1).round(1, null)).toThrow(refusal('INVALID_OPTION', /did not read it/));
});
