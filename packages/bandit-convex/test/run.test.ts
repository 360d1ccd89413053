import { setImmediate as tick } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { ConvexSearch, minimize } from '../src/index.js';
import { solve } from './support.js';

const UNIT = { domain: [0, 1], tolerance: 0.05 };
const measure = (x, id) => Math.abs(x - 0.3) + Math.sin(id ** 2) / 50;
const experiment = (x, { id }) => measure(x, id);

test('minimize is ask and tell, whether or not the function waits', async () => {
  const expected = { ...solve(UNIT, measure), stoppedBy: null };
  expect(await minimize(experiment, UNIT)).toEqual(expected);
  expect(await minimize(async (x, { id }) => measure(x, id), UNIT)).toEqual(expected);
});

test('it keeps as many measurements under way as it may, and measures each trial once', async () => {
  const [started, told] = [[], []];
  let most = 0;
  const slowly = async (x, { id }) => {
    most = Math.max(most, started.push(id) - told.length);
    for (let i = 0; i < (7 * id) % 5; i++) await tick();
    return measure(x, id);
  };
  const { status, samples } = await minimize(slowly, { ...UNIT, concurrency: 5, onSample: ({ id }) => told.push(id) });
  expect([status, most, samples]).toEqual(['located', 5, started.length]);
  expect(told).not.toEqual(started);
  expect(told.toSorted((a, b) => a - b)).toEqual(started.map((_, i) => i));
});

test('while one measurement is slow, the others do not spend the budget', async () => {
  const firstIsSlow = async (x, { id }) => {
    for (let i = 0; id === 0 && i < 20; i++) await tick();
    return measure(x, id);
  };
  expect((await minimize(firstIsSlow, { ...UNIT, concurrency: 2, maxSamples: 600 })).status).toBe('located');
});

test('a failure rejects, after the measurements under way are told, and the search can go on', async () => {
  const search = new ConvexSearch(UNIT);
  const failing = async (x, { id }) => {
    if (id === 1) throw new Error('out of memory');
    await tick();
    return measure(x, id);
  };
  await expect(search.run(failing, { concurrency: 3 })).rejects.toMatchObject({
    code: 'CALLBACK_FAILED',
    cause: { message: 'out of memory' },
  });
  expect(search.ask().map(({ id }) => id)).toEqual([1]);
  expect((await search.run(experiment)).status).toBe('located');
});

test('an abort rejects, even if the function never waits or never returns', async () => {
  for (const endless of [() => 1, () => new Promise(() => {})]) {
    const controller = new AbortController();
    setTimeout(() => controller.abort(new Error('enough')));
    await expect(minimize(endless, { ...UNIT, maxSamples: 1e9, signal: controller.signal })).rejects.toThrow('enough');
  }
});

test('a time limit or the listener stops it with the result so far', async () => {
  expect(await minimize(() => 1, { ...UNIT, timeLimitMs: 0 })).toMatchObject({
    status: 'running',
    stoppedBy: 'timeLimit',
  });
  const reports = [];
  const result = await minimize(() => 1, {
    ...UNIT,
    maxSamples: Infinity,
    onProgress: (progress) => reports.push(progress) && 'stop',
  });
  expect(result.stoppedBy).toBe('onProgress');
  expect(reports).toMatchObject([{ interval: [0, 1], samples: result.samples }]);
});

test('bad options and values reject', async () => {
  await expect(minimize(experiment, { ...UNIT, concurency: 2 })).rejects.toThrow('Did you mean `concurrency`?');
  await expect(minimize(5, UNIT)).rejects.toThrow('`experiment` must be a function');
  await expect(minimize(() => undefined, UNIT)).rejects.toThrow('must be a finite number');
});
