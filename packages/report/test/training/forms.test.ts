import { expect, test } from 'vitest';
import { trainingResultToHtml, trainingResultToText } from '../../src/index.js';

const part = (worker, ticket, earlierRounds = []) => ({ worker, ticket, windowSteps: 2, earlierRounds });
const earlier = (round, overlapSteps) => [{ round, windowSteps: 2, overlapSteps }];
const record = (round, loss, contributions, missing = []) => {
  return { round, closing: round === 3, elapsedMs: 500 * round, bytes: 4000 * round, loss, contributions, missing };
};
const RUN = {
  settings: { size: 1000, count: 300, rule: 'corrected' },
  rounds: 2,
  stoppedBy: 'timeLimit',
  warnings: ['`step` failed: <script>'],
  history: [
    record(1, 0.7, [part(0, 1), part(1, 2)]),
    record(2, 0.51234, [part(0, 1, earlier(1, 6))], [1]),
    record(3, 0.4, [part(0, 1, earlier(2, 10)), part(1, 3)]),
  ],
};

test('the text has the totals, and each worker’s steps and restarts', () => {
  expect(trainingResultToText(RUN).split('\n')).toEqual([
    '2 rounds under the corrected rule, stopped by the time limit. Each averaged 300 of 1,000 parameters.',
    'last batch loss 0.512, time 1.5 s, values sent 12 kB',
    '',
    'worker  rounds  steps  overlapped  restarts',
    '0            2     20       80.0%         0',
    '1            1      0           –         1',
  ]);
});

test('the page draws the loss twice, marks a missed deadline, and keeps a warning as text', () => {
  const html = trainingResultToHtml(RUN);
  expect(html.match(/(?<=aria-label=")[^"]+/g)).toEqual([
    'The loss against seconds',
    'The loss against kB of values sent',
  ]);
  expect(html).toContain('a worker missed the deadline');
  expect(html).toContain('&lt;script&gt;');
});

test('a run without losses, or without rounds, has no plot', () => {
  const silent = { ...RUN, history: RUN.history.map((one) => ({ ...one, loss: null })) };
  expect(trainingResultToHtml(silent)).toContain('have the step function return it');
  for (const run of [silent, { ...RUN, history: [] }]) {
    expect(trainingResultToHtml(run) + trainingResultToText(run)).not.toMatch(/<svg|NaN|undefined/);
  }
});
