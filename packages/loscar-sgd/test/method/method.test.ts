import { expect, test } from 'vitest';
import { merge, sgd, sharedMask } from '../../src/index.js';
import { Mask, maskCount } from '../../src/method/mask.js';
import { meanOf } from '../../src/method/mean.js';
import { gather, mergeOnMask } from '../../src/method/merge.js';
import { refusal } from '../support.js';

// Parties of different releases must draw the same masks. To change these, raise the version of the run's record.
test('masks are pinned', () => {
  expect([
    sharedMask({ seed: 0, round: 1, size: 10, count: 3 }).join(),
    sharedMask({ seed: -5, round: 2, size: 10, count: 8 }).join(),
    sharedMask({ seed: 2026, round: 1000, size: 10_000_000, count: 4 }).join(),
  ]).toMatchInlineSnapshot(`
    [
      "0,4,6",
      "1,2,3,5,6,7,8,9",
      "4389281,9089247,9415806,9966119",
    ]
  `);
});

test.each([
  [0.07, 100, 7],
  [0.3, 124, 38],
  [0.001, 124, 1],
  [1, 2 ** 31 - 1, 2 ** 31 - 1],
  [1e-300, 5, 1],
])('a density of %d in %d is %d', (density, size, count) => {
  expect(maskCount(density, size)).toBe(count);
});

test.each([0.3, 0.9])(
  'a recycled mask of many blocks gathers and merges as its indices do, at density %d',
  (density) => {
    const shape = { seed: 1, round: 2, size: 20_001, count: maskCount(density, 20_001) };
    const [mask, indices] = [new Mask(shape, new Mask({ ...shape, round: 1 })), sharedMask(shape)];
    const x = Float32Array.from({ length: shape.size }, (_, j) => j);
    const sent = new Float32Array(shape.count);
    gather(x, mask, sent);
    expect(sent.join()).toBe(indices.join());
    const chosen = new Set(indices);
    mergeOnMask(
      x,
      mask,
      sent.map((value) => 2 * value),
      sent,
    );
    expect(x.every((value, j) => value === (chosen.has(j) ? 2 * j : j))).toBe(true);
  },
);

test('a mean of float32 vectors is added up in double precision, block after block', () => {
  const vectors = [2 ** 25, 1, 1, -(2 ** 25)].map((value) => new Float32Array(5000).fill(value));
  expect(new Set(meanOf(vectors))).toEqual(new Set([0.5]));
});

test.each([
  [{ mask: [0, 2] }, 'INVALID_OPTION', /`mask\[1\]` must be a whole number from 0 to 1/],
  [{ sent: [1] }, 'SHAPE_MISMATCH', /equally long/],
  [{ average: [1, 2, 3] }, 'SHAPE_MISMATCH', /equally long/],
  [{ average: [1, NaN] }, 'INVALID_DATA', /entry 1/],
  [{ rule: 'delta' }, 'INVALID_OPTION', /`rule` must be/],
])('a merge with %j is refused, and changes nothing', (change, code, message) => {
  const x = Float64Array.of(1, 2);
  expect(() => merge(x, { mask: [0, 1], sent: [0, 0], average: [5, 5], ...change })).toThrow(refusal(code, message));
  expect([...x]).toEqual([1, 2]);
});

test('a mask cannot be larger than the model', () => {
  expect(() => sharedMask({ seed: 0, round: 0, size: 3, count: 4 })).toThrow(refusal('INVALID_OPTION', /from 1 to 3/));
});

test('momentum builds up for each model apart, and the gradient starts as zeros', () => {
  const step = sgd((_, out) => out.set([out[0] + 1]), { learningRate: 2, momentum: 0.5 });
  const [first, second] = [new Float64Array(1), new Float64Array(1)];
  for (const x of [first, first, second, first]) step(x, { scale: 1 });
  expect([first[0], second[0]]).toEqual([-2 * (1 + 1.5 + 1.75), -2]);
});

test('a step follows its schedule and scale, and passes on the loss of an asynchronous gradient', async () => {
  const gradient = async (_, out) => {
    await null;
    out[0] = 1;
    return 0.25;
  };
  const x = new Float32Array(1);
  expect(await sgd(gradient, { learningRate: ({ round }) => 1 / round })(x, { round: 4, scale: 3 })).toBe(0.25);
  expect(x[0]).toBe(-0.75);
  expect(() => sgd(gradient, { learningRate: () => NaN })(x, { scale: 1 })).toThrow(refusal('INVALID_OPTION', /NaN/));
});

test('up to half of the coordinates, a mask holds every smaller one', () => {
  const masks = [1, 2, 3, 4, 5].map((count) => [...sharedMask({ seed: 3, round: 1, size: 10, count })]);
  for (let i = 1; i < masks.length; i++) expect(masks[i]).toEqual(expect.arrayContaining(masks[i - 1]));
});

test.each([50_000, 50_001])('a mask of %d stays in a model that leaves many random outputs over', (count) => {
  // 2³² mod 100,000 is 67,296, so about one round in two draws an output that no index owns.
  for (let round = 0; round < 8; round++) {
    const mask = sharedMask({ seed: 0, round, size: 100_000, count });
    expect(mask.every((index, k) => index < 100_000 && (k === 0 || index > mask[k - 1]))).toBe(true);
  }
});

test('a merge is corrected unless it is told otherwise', () => {
  const x = Float64Array.of(1, 2);
  merge(x, { mask: [1], sent: [3], average: [10] });
  expect([...x]).toEqual([1, 9]);
});

test('without momentum, a step keeps nothing of the last gradient', () => {
  const step = sgd((_, out, { slope }) => out.fill(slope), { learningRate: 1 });
  const x = new Float64Array(1);
  step(x, { scale: 1, slope: Infinity });
  step(x.fill(0), { scale: 1, slope: 2 });
  expect(x[0]).toBe(-2);
});

const ONE = { mask: [0], sent: [0], average: [0] };
test.each([
  [() => sharedMask({ seed: 0, size: 3, count: 1 }), /`round` must be/],
  [() => sharedMask({ seed: 0, round: 0, size: 3, count: 4 }), /`count` must be/],
  [() => merge([1], ONE), /`x` must be/],
  [() => merge(new Float64Array(1), { ...ONE, sent: undefined }), /`sent` must be an array/],
  [() => sgd(1, { learningRate: 1 }), /`gradient` must be/],
  [() => sgd(() => {}, {}), /`learningRate` must be/],
  [() => sgd(() => {}, { learningRate: () => -1 })(new Float64Array(1), {}), /`learningRate` must be/],
  ...[-0.1, 1, '0.5'].map((momentum) => [() => sgd(() => {}, { learningRate: 1, momentum }), /from 0 to below 1/]),
])('bad input is refused by name (%#)', (call, message) => {
  expect(call).toThrow(refusal('INVALID_OPTION', message));
});
