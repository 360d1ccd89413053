import { createRandom } from '@theoremkit/core';
import fc from 'fast-check';
import { cohort, trials } from 'test/support/eeg.js';
import { theorem } from 'test/support/theorem.js';
import { expect, vi } from 'vitest';
import { Trainer } from '../../src/decode/trainer.js';
import { evaluateDecoder } from '../../src/index.js';

const RATE = 64;
const OTHER = { rest: 'focus', focus: 'rest', on: 'off', off: 'on' };

/** All that each fold of a real evaluation learns. */
function weightsOfFolds(recordings, options) {
  const { prepare } = Trainer.prototype;
  const learnt = [];
  const spy = vi.spyOn(Trainer.prototype, 'prepare').mockImplementation(function (windows) {
    const fit = prepare.call(this, windows);
    return (labels) => {
      const fitted = fit(labels);
      learnt.push(fitted?.weights);
      return fitted;
    };
  });
  try {
    evaluateDecoder(recordings, { ...options, permutations: 0 });
  } finally {
    spy.mockRestore();
  }
  return learnt;
}

/** The recording with other samples, and other labels, from second `from` to second `to`. */
function tampered(recording, [from, to] = [0, 0]) {
  const random = createRandom(7).stream(`${recording.subject} ${recording.task}`);
  const isTest = (seconds) => seconds >= from && seconds < to;
  return {
    ...recording,
    signals: recording.signals.map((signal) =>
      signal.map((value, t) => (isTest(t / RATE) ? 90 * random.float() : value)),
    ),
    task: from === 0 && to === Infinity ? OTHER[recording.task] : recording.task,
    events: recording.events?.map((event) => (isTest(event.start) ? { ...event, label: OTHER[event.label] } : event)),
  };
}

const tasks = (seed, sessions) => cohort({ people: 3, seed, sessions });
// Labels alternate, so that the shots end at a known time.
const events = (seed, sessions = [1]) =>
  ['01', '02', '03'].flatMap((subject) =>
    sessions.map((session) => {
      const recording = trials({ seed, person: subject, take: session, count: 8 });
      return {
        ...recording,
        subject,
        session,
        events: recording.events.map((event, i) => ({ ...event, label: ['on', 'off'][i % 2] })),
      };
    }),
  );
const ALL = [0, Infinity];
const BY_SESSION = { sessions: [1, 2] };

/** The options, which fold to watch, and the seconds of each recording that it tests on. */
const DESIGNS = [
  ...[false, true].flatMap((recenter) => [
    [tasks, { target: 'task', recenter }, 1, ({ subject }) => (subject === '02' ? ALL : undefined)],
    [events, { target: 'events', recenter }, 2, ({ subject }) => (subject === '03' ? ALL : undefined)],
    [tasks, { target: 'task', recenter, ...BY_SESSION }, 0, ({ session }) => (session === 2 ? ALL : undefined)],
  ]),
  [tasks, { target: 'task', split: 'block' }, 1, () => [4, 8]],
  [events, { target: 'events', split: 'block' }, 2, () => [8, 12]],
  [tasks, { target: 'task', shots: 2, ...BY_SESSION }, 1, ({ session }) => (session === 2 ? [6, Infinity] : undefined)],
  [
    events,
    { target: 'events', shots: 2, ...BY_SESSION },
    1,
    ({ session }) => (session === 2 ? [8, Infinity] : undefined),
  ],
];

theorem(
  {
    claim:
      "replacing a fold's test samples and labels changes no bit that it learns, under any split, method, re-centring or shots",
    source: 'derived',
    runs: 0.005,
  },
  [fc.nat()],
  (seed) => {
    for (const [make, design, fold, testedIn] of DESIGNS) {
      const recordings = make(seed, design.sessions);
      const changed = recordings.map((recording) => tampered(recording, testedIn(recording)));
      const inTraining = recordings.map((recording) => tampered(recording, [0.5, 1]));
      for (const method of ['tangent', 'csp', 'filter-bank', 'band-power']) {
        const learnt = (given) => weightsOfFolds(given, { ...design, method })[fold];
        const before = learnt(recordings);
        expect(before?.intercepts).toHaveLength(2);
        expect(learnt(changed), JSON.stringify({ ...design, method })).toEqual(before);
        if (method === 'csp') expect(learnt(inTraining)).not.toEqual(before);
      }
    }
  },
);
