import { evaluateDecoder } from '@theoremkit/eeg-decoding';
import { cohort } from 'test/support/eeg.js';
import { expect, test } from 'vitest';
import { eegResultToHtml, eegResultToText } from '../../src/index.js';

const evaluate = (recordings, options = {}) =>
  evaluateDecoder(recordings, { target: 'task', method: 'csp', ...options });

test('someone decoded backwards is in the first line, and first in the table', () => {
  const recordings = cohort({ people: 12 }).map((one, i, all) =>
    one.subject === '05' ? { ...one, task: all[i ^ 1].task } : one,
  );
  expect(eegResultToText(evaluate(recordings))).toMatch(
    /^Above chance: [^\n]*but it gets 1 of 12 people backwards\.\n.*AUC\n05 [^\n]* backwards\n/s,
  );
});

test.each([
  [cohort({ rhythm: 0 }), {}, /^Too close to call: this does not show whether/],
  [
    cohort(),
    { split: 'block' },
    /^No verdict on whether the EEG tells focus and rest apart: training and test share recordings/,
  ],
  [cohort(), { timeLimitMs: 0 }, /^No score. The work was stopped/],
])('a score that proves nothing says so first: %#', (recordings, options, line) => {
  const result = evaluate(recordings, options);
  expect(eegResultToText(result)).toMatch(line);
  expect(/class="answer">(.*)</.exec(eegResultToHtml(result))[1]).toMatch(line);
});

test('a score at chance does not read as no effect', () => {
  const options = { bands: [[20, 30]] };
  expect(eegResultToText(evaluate(cohort(), options))).toMatch(/^[^\n]* may still be an effect.*choose narrow bands/s);
  expect(eegResultToText(evaluate(cohort()))).not.toMatch(/may still be|narrow bands/);
});

test('labels and subjects stay text', () => {
  const recordings = cohort({ tasks: ['<b>', '\u001b[2J'] }).map((one) => ({ ...one, subject: `<i>${one.subject}` }));
  const result = evaluate(recordings, { spectra: true });
  expect(eegResultToHtml(result, { source: '<u>' })).not.toMatch(/<[biu]>|NaN/);
  expect(eegResultToText(result)).not.toContain('\u001b');
});

test('the first line counts those for whom the decoder does not work', () => {
  const result = evaluate(cohort({ people: 8 }));
  const changes = [{ score: 0.5 }, { score: 0.4 }, { score: 0.5, backwards: true }];
  const subjects = result.subjects.map((person, i) => ({ ...person, ...changes[i] }));
  expect(eegResultToText({ ...result, subjects })).toMatch(
    /^Above chance: .*no better than chance for 3 of 8 people, and gets 1 of those backwards\.\n/,
  );
});

test('two states that are alike are not said to be told apart', () => {
  const alike = cohort({ people: 8, seed: 1, tasks: ['sleep'] });
  const text = eegResultToText(evaluate([...cohort({ people: 8 }), ...alike]));
  expect(text).toMatch(/^Above chance: the EEG tells at least some of focus, rest and sleep apart/);
  expect(text).toMatch('Hardest to tell apart: rest and sleep');
});

test('a high score on too few people is not called close', () => {
  expect(eegResultToText(evaluate(cohort({ people: 3 })))).toMatch(/^Too few people to tell: /);
});
