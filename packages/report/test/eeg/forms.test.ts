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

test('labels and subjects stay text', () => {
  const recordings = cohort({ tasks: ['<b>', '\u001b[2J'] }).map((one) => ({ ...one, subject: `<i>${one.subject}` }));
  const result = evaluate(recordings, { spectra: true });
  expect(eegResultToHtml(result, { source: '<u>' })).not.toMatch(/<[biu]>|NaN/);
  expect(eegResultToText(result)).not.toContain('\u001b');
});
