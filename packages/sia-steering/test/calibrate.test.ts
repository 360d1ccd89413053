import { expect, test } from 'vitest';
import { calibrate, entropyGate, generate } from '../src/index.js';
import { failure, letterModel, likesA, toyModel } from './support.js';

const PROMPTS = Array.from({ length: 20 }, (_, i) => 'p'.repeat(i));

test('the threshold gives its rate on new text', async () => {
  const found = await calibrate(letterModel(), PROMPTS, { rate: 0.2, maxTokens: 40, concurrency: 3 });
  expect(found).toMatchObject({ rate: 0.2, steps: 800, steeredRate: null, warnings: [] });
  const options = { value: likesA, weight: 0, gate: entropyGate(found.threshold), maxTokens: 800, seed: 9 };
  expect(Math.abs((await generate(letterModel(), 'new', options)).junctionRate - 0.2)).toBeLessThan(0.06);
});

test.each([0, 1])('a rate of %d is met exactly', async (rate) => {
  const found = await calibrate(letterModel(), PROMPTS, { rate, maxTokens: 5, value: likesA });
  expect([found.rate, found.steeredRate]).toEqual([rate, rate]);
});

test('ties give the nearest rate that there is, with a warning', async () => {
  const model = toyModel([...'ab'], (_, { length }) => (length % 2 ? [0] : [0, 0]));
  const { rate, warnings } = await calibrate(model, PROMPTS, { rate: 0.3, maxTokens: 10 });
  expect([rate, warnings]).toEqual([0.5, [expect.stringContaining('the nearest rate is 50.0%')]]);
});

test('says when steering moves the rate, and when the tokens are too few', async () => {
  // Only an "a" leads to doubt, and steering makes nearly every doubtful token an "a".
  const model = toyModel([...'ab'], (_, tokens) => (tokens.at(-1) === 1 ? [-0.5, 0] : [0, 0]));
  const found = await calibrate(model, PROMPTS, { rate: 0.45, maxTokens: 20, value: likesA, weight: 20 });
  expect([found.steeredRate, found.warnings]).toEqual([1, [expect.stringContaining('moved the rate to 100.0%')]]);
  expect((await calibrate(model, [''], { rate: 0.5, maxTokens: 4 })).warnings[0]).toContain('only 4 tokens');
});

test.each([
  [PROMPTS, {}, 'INVALID_OPTION', '`rate` must be a number from 0 to 1, got undefined'],
  [PROMPTS, { rate: 0.2, gate: entropyGate() }, 'INVALID_OPTION', 'Unknown option "gate"'],
  ['one prompt', { rate: 0.2 }, 'INVALID_DATA', 'an array of at least one prompt'],
])('refusal %$', async (prompts, options, code, message) => {
  await expect(calibrate(letterModel(), prompts, options)).rejects.toEqual(failure(code, message));
});

test('out of time, it rests on the first prompt and makes no second pass', async () => {
  const options = { rate: 0.5, maxTokens: 8 };
  const stopped = await calibrate(letterModel(), PROMPTS, { ...options, value: likesA, timeLimitMs: 0 });
  expect(stopped).toEqual({
    ...(await calibrate(letterModel(), PROMPTS.slice(0, 1), options)),
    stoppedBy: 'timeLimit',
  });
});
