import { createRandom } from '@theoremkit/core';
import fc from 'fast-check';
import { simulate } from 'test/support/eeg.js';
import { theorem } from 'test/support/theorem.js';
import { expect, test } from 'vitest';
import { Trainer } from '../../src/decode/trainer.js';
import { runFold } from '../../src/evaluate/cross-validate.js';
import { evaluateDecoder } from '../../src/index.js';
import { labelledEntries } from '../../src/study/entries.js';
import { readStudy } from '../../src/study/read-study.js';

const RUNS = 40;
/** A valid test at 5% rejects more often than this in 40 runs with probability 0.003. */
const MOST_REJECTIONS = 6;
const QUICK = { method: 'band-power', bands: [[1, 15]], windowSeconds: 1, stepSeconds: 1 };
const times = (length, make) => Array.from({ length }, (_, i) => make(i));

// Every recording or event has a mixing of its own, so windows identify it, and no label means anything.
const own = (seed, person, seconds) => simulate({ seed, person, seconds, sampleRate: 32 });
const once =
  (make, made = []) =>
  (seed) =>
    (made[seed] ??= make(seed));
const states = once((seed) => times(12, (i) => ({ ...own(seed, i, 16), subject: i >> 1, task: i % 2 })));
const groups = once((seed) => times(10, (i) => ({ ...own(seed, i, 20), subject: i, task: i < 5 })));
const runs = (seed) => times(8, (i) => ({ ...own(seed, i, 12), task: i % 2 }));

const events = (seed) =>
  times(2, (session) => {
    const parts = times(6, (i) => own(seed, 6 * session + i, 16));
    const signals = times(3, (c) => parts.flatMap((part) => [...part.signals[c]]));
    return { ...parts[0], signals, session, events: times(6, (i) => ({ label: i % 2, start: 16 * i, duration: 16 })) };
  });

for (const [design, make, options] of [
  ['states within people', states, { target: 'task', folds: 2 }],
  ['one label for each person', groups, { target: 'task', folds: 2 }],
  ["one person's events in two sessions", events, { target: 'events', sessions: [0, 1] }],
  ["one person's recordings, split by blocks", runs, { target: 'task' }],
]) {
  theorem(
    { claim: `with no effect and ${design}, p ≤ 0.05 in at most 5% of studies`, source: 'derived', runs: 0.005 },
    [fc.constant(RUNS)],
    (count) => {
      const results = times(count, (seed) =>
        evaluateDecoder(make(seed), { ...QUICK, ...options, permutations: 19, seed }),
      );
      expect(results.filter(({ pValue }) => pValue <= 0.05).length).toBeLessThanOrEqual(MOST_REJECTIONS);
      expect(results.filter(({ pValue }) => pValue <= 0.5).length).toBeGreaterThan(count / 5);
    },
  );
}

theorem(
  {
    claim: 'with no effect, the default verdict is "above chance" in at most 5% of studies',
    source: 'derived',
    runs: 0.005,
  },
  [fc.constant(RUNS)],
  (count) => {
    for (const make of [states, groups]) {
      const verdicts = times(count, (seed) => evaluateDecoder(make(seed), { ...QUICK, target: 'task' }).verdict);
      expect(verdicts.filter((verdict) => verdict === 'above').length).toBeLessThanOrEqual(MOST_REJECTIONS);
    }
  },
);

test('splitting and shuffling windows, which we refuse to do, finds an effect in far more such studies', () => {
  const rejects = (seed) => {
    const options = { ...QUICK, target: 'task' };
    const study = readStudy(labelledEntries(groups(seed), options, []), options, { warnings: [] }, () => {});
    const [train, test] = [0, 1].map((side) => [...study.labels.keys()].filter((i) => i % 2 === side));
    const random = createRandom(seed);
    const labellings = [study.labels, ...times(19, () => random.shuffle([...study.labels]))];
    const trainer = new Trainer(study.recipe, 2, train.length, { shouldStop: () => false });
    const [real, ...shuffled] = [...runFold(study, { train, test }, trainer, labellings)].map(
      ({ logits }, b) => logits.filter(([no, yes], t) => Number(yes > no) === labellings[b][test[t]]).length,
    );
    return shuffled.every((correct) => correct < real);
  };
  expect(times(RUNS, rejects).filter(Boolean).length).toBeGreaterThan(2 * MOST_REJECTIONS);
});
