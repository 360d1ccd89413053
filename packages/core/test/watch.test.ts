import { beforeEach, expect, test, vi } from 'vitest';
import { LONG_WORK_RULES, Watch } from '../src/watch.js';

let now = 0;
beforeEach(() => {
  now = 5000;
  vi.stubGlobal('performance', { now: () => now });
});

function stopsAfter(watch, milliseconds) {
  now += milliseconds;
  return watch.shouldStop();
}

test('without a limit, work never stops', () => {
  const watch = new Watch({}, {});
  expect([stopsAfter(watch, 1e9), watch.stoppedBy, watch.elapsedMs]).toEqual([false, null, 1e9]);
});

test('work stops when the time limit is reached, which for 0 is at once', () => {
  const watch = new Watch({ timeLimitMs: 50 }, {});
  expect([49, 1].map((step) => stopsAfter(watch, step))).toEqual([false, true]);
  expect(watch.stoppedBy).toBe('timeLimit');
  expect(new Watch({ timeLimitMs: 0 }, {}).shouldStop()).toBe(true);
});

test('reports come at milestones and every 100 ms after, with the latest state', () => {
  const reports = [];
  const watch = new Watch({ onProgress: (progress) => reports.push(progress) }, { best: 9, stage: 'search' });
  stopsAfter(watch, 30);
  watch.report();
  watch.update({ best: 4, fraction: 0.5 });
  for (const step of [99, 1, 99]) stopsAfter(watch, step);
  expect(reports).toEqual([
    { best: 9, stage: 'search', fraction: 0, elapsedMs: 30 },
    { best: 4, stage: 'search', fraction: 0.5, elapsedMs: 130 },
  ]);
});

test('a slow listener still leaves the work 100 ms between reports', () => {
  const onProgress = vi.fn(() => {
    now += 150;
  });
  const watch = new Watch({ onProgress }, {});
  for (let step = 0; step < 300; step++) stopsAfter(watch, 1);
  expect(onProgress).toHaveBeenCalledTimes(3);
});

test("'stop' is final: no more reports, and a later time limit does not replace it", () => {
  const onProgress = vi.fn(() => 'stop');
  const watch = new Watch({ onProgress, timeLimitMs: 500 }, {});
  expect([100, 1000].map((step) => stopsAfter(watch, step))).toEqual([true, true]);
  watch.report();
  expect([watch.stoppedBy, onProgress.mock.calls.length]).toEqual(['onProgress', 1]);
});

test('a time limit is any number from 0 to Infinity', () => {
  expect([0, Infinity, -1, NaN, '5'].filter(LONG_WORK_RULES.timeLimitMs.accepts)).toEqual([0, Infinity]);
});
