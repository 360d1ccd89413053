import { join } from 'node:path';
import { replay } from '@theoremkit/loscar-sgd';
import { trainInThreads } from '@theoremkit/loscar-sgd/threads';
import { expect, test } from 'vitest';
import { ROOT } from './requirements.js';
import { run } from './run.js';
import { workFolder } from './snippets.js';
import { guideFolder } from './training/guide.js';
import makeStep, { initOf } from './training/step.js';

const module = join(ROOT, 'e2e/training/step.js');
const RUN = { module, init: initOf(50), workers: 3, window: { steps: 3 }, density: 0.3, rounds: 12 };
const inline = (source) => `data:text/javascript,${encodeURIComponent(source)}`;
const replayed = (result, options) => [...replay(result, { init: RUN.init, step: makeStep(), ...options })].at(-1).mean;

test.each([
  { rule: 'corrected', window: { ms: 2 }, rescale: true, init: Float64Array.from(RUN.init) },
  { rule: 'overwrite', init: RUN.init },
  { rule: 'blocking', init: RUN.init },
])('a run under the $rule rule replays to the bit', async (options) => {
  const result = await trainInThreads({ ...RUN, ...options, data: { stepMs: 1 } });
  expect(replayed(result, { init: options.init })).toEqual(result.model);
  const counts = result.history.flatMap(({ contributions }) =>
    contributions.flatMap(({ earlierRounds }) => earlierRounds),
  );
  expect(counts.some(({ overlapSteps }) => overlapSteps > 0)).toBe(options.rule !== 'blocking');
  expect(result.warnings).toEqual([]);
});

test.each([
  [
    'throw',
    { code: 'CALLBACK_FAILED', message: expect.stringMatching(/worker 1.*no such row/), cause: expect.any(RangeError) },
  ],
  ['exit', { code: 'CALLBACK_FAILED', message: expect.stringMatching(/worker 1.*exit code 7/) }],
  ['nan', { code: 'DIVERGED' }],
])('a thread’s fault (%s) ends the run, unless minWorkers allows for it', async (fault, error) => {
  await expect(trainInThreads({ ...RUN, data: { fault } })).rejects.toMatchObject(error);
  const result = await trainInThreads({ ...RUN, data: { fault }, minWorkers: 2, deadlineMs: 200_000 });
  expect(result.history.at(-1).contributions.map(({ worker }) => worker)).toEqual([0, 2]);
  expect(result.warnings).toEqual([expect.stringContaining('worker 1')]);
  expect(replayed(result)).toEqual(result.model);
});

test('an aborted run goes on from its checkpoint', async () => {
  const controller = new AbortController();
  let resume = null;
  const onCheckpoint = (checkpoint) => {
    resume = checkpoint;
  };
  const onProgress = ({ round }) => round === 5 && controller.abort();
  await expect(trainInThreads({ ...RUN, onCheckpoint, onProgress, signal: controller.signal })).rejects.toThrow(
    /aborted/,
  );
  const result = await trainInThreads({ ...RUN, workers: 2, resume });
  expect([result.history[0].round, result.rounds]).toEqual([6, 12]);
  expect(replayed(result, { resume })).toEqual(result.model);
});

test('an abort ends a thread whose step never returns', async () => {
  const started = new Int32Array(new SharedArrayBuffer(4));
  const stuck = inline('export default ({ data }) => () => { data[0] = 1; for (;;); }');
  const controller = new AbortController();
  const running = trainInThreads({ ...RUN, workers: 1, module: stuck, data: started, signal: controller.signal });
  await expect.poll(() => started[0], { timeout: 60_000 }).toBe(1);
  controller.abort();
  await expect(running).rejects.toThrow(/aborted/);
});

test.each([
  [{ module: 'no-such-file.js' }, /`module` failed on worker 0: Cannot find module/],
  [
    { module: inline('export const step = () => {}') },
    /default export of `module` must be a function.*it is undefined/,
  ],
  [{ module: inline('export default (x) => {}') }, /returns a step function, but it returned undefined/],
  [{ data: { gradient() {} } }, /`data` cannot be cloned/],
  [{ step() {} }, /Unknown option "step"/],
  [{ resume: '{}' }, /not saved by theoremkit/],
])('a bad set-up is named (%#)', async (changes, message) => {
  await expect(trainInThreads({ ...RUN, workers: 1, ...changes })).rejects.toThrow(message);
});

test('the root package’s threads find their own code, also from a script on the command line', () => {
  const options = { ...RUN, workers: 1, init: undefined };
  const script = `import { trainInThreads } from 'theoremkit/loscar-sgd/threads';
    console.log((await trainInThreads({ ...${JSON.stringify(options)}, init: Float32Array.of(1) })).rounds);`;
  expect(run(process.execPath, ['--input-type=module', '-e', script])).toBe('12\n');
});

test('the example learns, and its replay agrees', () => {
  const printed = run(process.execPath, [join(ROOT, 'examples/train-in-threads.js')], { cwd: workFolder() });
  expect(Number(printed.match(/the loss is ([\d.]+)/)[1])).toBeLessThan(0.6);
  expect(printed).toContain('the very same model');
});

test.each([
  ['train.js', '2.0 -3.0\n'],
  ['train-network.js', '0 1 1 0\n'],
])('the guide’s %s runs', (file, printed) => {
  expect(run(process.execPath, [file], { cwd: guideFolder() })).toBe(printed);
});
