import { expect, test } from 'vitest';
import { simulate } from '../../src/index.js';
import { last, refusal } from '../support.js';

const RUN = { init: new Float32Array(10), step() {}, stepTimes: [1, 2], window: 4, delay: 6, density: 0.3, rounds: 2 };

function stepsTaken(changes) {
  const counts = [0, 0];
  const step = (_, { worker }) => void counts[worker]++;
  return { time: last(simulate({ ...RUN, rounds: 1, step, ...changes })).time, counts };
}

test('a report has the time, the bytes, the mean, the disagreement and the loss', () => {
  const step = (x, { worker }) => {
    x.fill(2 * worker);
    return 3 * worker;
  };
  const report = last(simulate({ ...RUN, step, rule: 'blocking' }));
  expect(report).toEqual({
    round: 2,
    time: 20,
    bytes: 96,
    mean: new Float32Array(10).fill(1),
    disagreement: 7,
    loss: 1.5,
  });
  expect(last(simulate(RUN)).loss).toBeNull();
});

test.each([
  [{}, 10, [10, 5]],
  [{ rule: 'blocking' }, 10, [4, 2]],
  [{ window: { steps: 3 } }, 12, [12, 6]],
  [{ window: { steps: 3 }, rule: 'blocking' }, 12, [3, 3]],
  [{ stepTimes: [0.1, 0.2], window: 0.3, delay: 0 }, 0.3, [3, 1]],
])('with %j a round takes %d and has the steps %j', (changes, time, counts) => {
  expect(stepsTaken(changes)).toEqual({ time, counts });
});

test('the scale is the mean pace over the worker’s own, from the third round, and at most 10', () => {
  const scales = [[], []];
  const step = (_, { worker, round, scale }) => {
    scales[worker][round - 1] = scale;
  };
  last(simulate({ ...RUN, step, stepTimes: [1, 40], window: 40, delay: 0, rounds: 3, rescale: true }));
  expect(scales).toEqual([
    [1, 1, 20.5 / 40],
    [1, 1, 10],
  ]);
});

test('each worker has a stream of its own, which the seed fixes', () => {
  const draws = (seed) => {
    const drawn = [];
    last(simulate({ ...RUN, seed, step: (_, { random }) => void drawn.push(random.float()) }));
    return drawn;
  };
  expect(draws(1)).toEqual(draws(1));
  expect(new Set([...draws(1), ...draws(2)]).size).toBe(60);
});

test.each([
  [{ init: [1, 2] }, 'INVALID_OPTION', /`init` must be a Float32Array/],
  [{ init: () => [1, 2] }, 'CALLBACK_FAILED', /`init` must give a Float32Array/],
  [{ init: Float64Array.of(0, NaN) }, 'INVALID_DATA', /entry 1 is NaN/],
  [{ stepTimes: [1, 0] }, 'INVALID_OPTION', /`stepTimes`/],
  [{ window: 1 }, 'INVALID_OPTION', /a step of the slowest worker, which takes 2/],
  [{ delay: undefined }, 'INVALID_OPTION', /`delay` must be/],
  [{ dencity: 1 }, 'INVALID_OPTION', /Did you mean `density`/],
  [{ rescale: true }, 'INVALID_OPTION', /did not read it/],
  [{ step: () => Promise.reject(new Error('late')) }, 'INVALID_OPTION', /synchronous `step`/],
  [{ step: (x) => x.missing() }, 'CALLBACK_FAILED', /on worker 0, at step 0: x.missing/],
  [{ step: (x) => x.fill(Infinity) }, 'DIVERGED', /holds Infinity in round 1/],
  [{ step: (x, { step }) => step > 4 && x.fill(NaN) }, 'DIVERGED', /not finite after round 1/],
])('a bad run is refused (%#)', (changes, code, message) => {
  expect(() => last(simulate({ ...RUN, ...changes }))).toThrow(refusal(code, message));
});
