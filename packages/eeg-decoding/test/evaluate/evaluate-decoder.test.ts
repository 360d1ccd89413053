import { cohort, simulate, trials } from 'test/support/eeg.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { verdictOf } from '../../src/evaluate/summary.js';
import { evaluateDecoder, fitDecoder } from '../../src/index.js';

const PEOPLE = cohort({ people: 12 });
const TWICE = cohort({ sessions: ['pre', 'post'] });
const evaluate = (recordings, options = {}) =>
  evaluateDecoder(recordings, { target: 'task', method: 'csp', ...options });
const swapped = (recordings, subject) =>
  recordings.map((one) => (one.subject === subject ? { ...one, task: one.task === 'rest' ? 'focus' : 'rest' } : one));
const grouped = (people) =>
  Array.from({ length: people }, (_, i) => ({
    ...simulate({ person: i, rhythm: i < people / 3 ? 20 : 0 }),
    subject: i,
    group: i < people / 3,
  }));

test.each(['tangent', 'csp', 'filter-bank', 'band-power'])('%s tells three states apart in new people', (method) => {
  const result = evaluate(cohort({ tasks: ['rest', 'focus', 'count'] }), { method });
  expect(result).toMatchObject({
    verdict: 'above',
    chance: 1 / 3,
    split: 'subject',
    classes: ['count', 'focus', 'rest'],
    rows: 126,
  });
  expect(result.score).toBeGreaterThan(0.85);
});

test("someone decoded backwards is seen, and the interval is Student's, widened by √2", () => {
  const { subjects, score, interval } = evaluate(swapped(PEOPLE, '05'), { confidence: 0.9 });
  expect(subjects.filter(({ backwards }) => backwards).map(({ subject }) => subject)).toEqual(['05']);
  const spread = Math.sqrt(subjects.reduce((total, one) => total + (one.score - score) ** 2, 0) / 11);
  expect(interval[0]).toBeCloseTo(score - (Math.SQRT2 * 1.795885 * spread) / Math.sqrt(12), 5);
});

test('nobody is backwards where there is no effect, though their recordings differ', () => {
  const recordings = cohort({ people: 8, rhythm: 0, seconds: 30 }).map((one, i) => ({
    ...one,
    signals: one.signals.map((signal) => signal.map((value) => value * (1 + 0.3 * Math.sin(i * i)))),
  }));
  const { subjects } = evaluate(recordings);
  expect(subjects.some(({ auc }) => auc < 0.05)).toBe(true);
  expect(subjects.filter(({ backwards }) => backwards)).toEqual([]);
});

test('two wrong windows do not make someone backwards', () => {
  const { verdict, subjects } = evaluate(swapped(cohort({ people: 12, seconds: 4 }), '05'));
  expect([verdict, subjects[4].score, subjects[4].backwards]).toEqual(['above', 0, false]);
});

test('spellings of one person are held out together, in numerical order', () => {
  const respelt = PEOPLE.map((one, i) => ({
    ...one,
    subject: i % 2 ? `sub-0${one.subject}` : Number(one.subject),
  })).reverse();
  expect(evaluate(respelt).subjects.map(({ subject, windows }) => [Number(subject.slice(4)), windows])).toEqual(
    Array.from({ length: 12 }, (_, i) => [i + 1, 14]),
  );
});

test('a perfect score of too few people is no verdict, and one person has no interval', () => {
  expect(evaluate(cohort({ people: 3, rhythm: 40 }))).toMatchObject({
    score: 1,
    interval: [expect.closeTo(0.2924, 4), 1],
    verdict: 'unclear',
    reason: expect.stringMatching('3 people cannot rule out'),
  });
  expect(evaluate(PEOPLE.slice(0, 2))).toMatchObject({
    split: 'block',
    verdict: 'confounded',
    interval: null,
    reason: 'One person gives no interval.',
  });
  expect(() => evaluate(PEOPLE.slice(0, 2), { split: 'subject' })).toThrow('One person cannot be both');
});

test('a few shuffles cannot rule out chance, but can speak for it', () => {
  const summary = { score: 0.7, interval: [0.6, 0.8], chance: 0.5, reason: null };
  const verdict = (pValue) => verdictOf(summary, { pValue, permutations: 9, confidence: 0.95, confounded: false });
  expect([0.1, 0.6].map(verdict)).toEqual(['above', 'unclear']);
});

test("one person's trials get a permutation test unasked", () => {
  expect(evaluate([trials({ count: 24 })], { target: 'events' })).toMatchObject({
    verdict: 'above',
    permutations: 199,
    pValue: 0.005,
    interval: null,
  });
  expect(evaluate([trials({ rhythm: 0 })], { target: 'events', permutations: 39 }).verdict).toBe('unclear');
});

test('blocks and shots of the same recording are confounded, and sessions are not', () => {
  expect(evaluate(PEOPLE, { split: 'block' })).toMatchObject({ verdict: 'confounded', rows: 96 });
  expect(() => evaluate(PEOPLE, { split: 'block', permutations: 19 })).toThrow('nothing to shuffle');
  const sessions = ['pre', 'post'];
  expect(evaluate(TWICE, { sessions })).toMatchObject({
    split: 'session',
    verdict: 'above',
    subjects: { 0: { windows: 14 } },
  });
  // Two windows take 6 s, which leaves 10 s: four windows of each state.
  expect(evaluate(TWICE, { sessions, shots: 2 })).toMatchObject({
    verdict: 'confounded',
    subjects: { 0: { windows: 8 } },
  });
  expect(evaluate(TWICE.slice(0, -2), { sessions }).warnings).toEqual(['Left out 1 person without both sessions.']);
});

test('with one label each, classes count equally and people are resampled', () => {
  const people = grouped(18);
  const result = evaluate(people.with(0, { ...people[0], ...simulate({ person: 99 }) }), {
    target: 'group',
    permutations: 39,
  });
  const recall = (label) =>
    result.subjects
      .filter(({ labels }) => labels[0] === label)
      .reduce((total, { score }, _, own) => total + score / own.length, 0);
  expect(result.score).toBeCloseTo((recall(true) + recall(false)) / 2, 12);
  expect(result.interval[0]).toBeLessThan(result.score - 0.1);
  expect(evaluate(people, { target: 'group', measure: 'auc', permutations: 39 })).toMatchObject({
    verdict: 'above',
    score: 1,
    pValue: 0.025,
  });
});

test('someone who lacks a state is trained on, but does not count', () => {
  const { subjects, warnings, score } = evaluate(swapped(PEOPLE, '01').slice(1));
  expect([subjects[0].score, subjects[0].backwards]).toEqual([null, false]);
  expect(score).toBeCloseTo(
    subjects.slice(1).reduce((total, one) => total + one.score / 11, 0),
    12,
  );
  expect(warnings).toEqual(['The score leaves out 1 person not tested in every state: "01".']);
});

test.each([
  [grouped(6), { target: 'group', split: 'block' }, 'would only recognise people'],
  [grouped(6), { target: 'group', sessions: [1, 2] }, 'would only recognise people'],
  [grouped(6), { target: 'group', recenter: true }, 'Each session has one label'],
  [grouped(3), { target: 'group' }, 'but true has only one. Choose a `target`'],
  [
    grouped(3),
    { target: 'subject' },
    /^A value of "subject" needs two people.* 0, 1, 2 each have only one.* into groups/,
  ],
  [PEOPLE, { split: 'block', recenter: true }, 'test windows into its training'],
  [PEOPLE, { shots: 2 }, '`shots` applies only where `split` is session'],
  [TWICE, { split: 'session' }, 'The sessions are "pre", "post"'],
  [TWICE, { sessions: ['pre', 'PRE'] }, 'two different ones'],
  [TWICE, { sessions: ['pre', 'post'], shots: 30 }, 'no window is left to test on'],
  [TWICE, { sessions: ['pre', 'post'], shots: 1, recenter: true }, 'Choose one'],
])('a design that cannot be tested is refused: %#', (recordings, options, message) => {
  expect(() => evaluate(recordings, options)).toThrow(message);
});

test('stopped at any stage, it reports only finished folds and permutations', () => {
  const options = { method: 'tangent', permutations: 45 };
  const recordings = cohort({ rhythm: 3, seconds: 8 });
  const whole = evaluate(recordings, options);
  let now = 0;
  // Each look at this clock is due a report.
  vi.spyOn(performance, 'now').mockImplementation(() => (now += 100));
  onTestFinished(() => vi.restoreAllMocks());
  const [reading, fitting, permuting] = ['reading', 'fitting', 'permuting'].map((when) =>
    evaluate(recordings, {
      ...options,
      onProgress: ({ stage, fraction }) => stage === when && fraction > 0.55 && 'stop',
    }),
  );
  expect(reading).toMatchObject({
    score: null,
    verdict: 'unclear',
    stoppedBy: 'onProgress',
    reason: expect.stringMatching('stopped'),
  });
  expect(fitting.subjects.filter(({ windows }) => windows > 0)).toEqual(whole.subjects.slice(0, 4));
  expect(fitting.warnings).toEqual(['Stopped before every fold was fitted, so the score is of those that were.']);
  expect(permuting).toMatchObject({
    score: whole.score,
    permutations: 20,
    warnings: ['Stopped after 20 of 45 permutations.'],
  });
});

test.each([false, true])('`refit` gives the decoder that fitDecoder does, with recenter %s', (recenter) => {
  const options = { target: 'task', recenter };
  expect(evaluateDecoder(PEOPLE, { ...options, refit: true }).model.toJSON()).toEqual(
    fitDecoder(PEOPLE, options).model.toJSON(),
  );
});
