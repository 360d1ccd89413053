import { expect, test, vi } from 'vitest';
import { bestOfN, denseGate, generate } from '../src/index.js';
import { countOf, failure, letterModel, likesA } from './support.js';

const sampler =
  (model, options) =>
  (seed, { signal }) =>
    generate(model, 'p', { maxTokens: 12, seed, signal, ...options });

test('keeps the best of distinct steered samples, and counts the value calls of all', async () => {
  const reward = vi.fn(countOf('a'));
  const found = await bestOfN(5, sampler(letterModel(), { value: likesA, gate: denseGate() }), reward);
  const texts = found.candidates.map(({ text }) => text);
  expect(reward.mock.calls).toEqual([[texts, { prompt: 'p' }]]);
  expect(found).toMatchObject({
    rewards: countOf('a')(texts),
    index: found.rewards.indexOf(Math.max(...found.rewards)),
    valueCalls: 60,
    warnings: [],
  });
  expect(found.choice).toBe(found.candidates[found.index]);
});

test('the seed fixes the samples, whatever the count and the concurrency', async () => {
  let most = 0;
  const model = letterModel({ pause: () => (most = Math.max(most, model.open)) });
  const textsOf = async (count, options) =>
    (await bestOfN(count, sampler(model), countOf('a'), options)).candidates.map(({ text }) => text);
  const few = await textsOf(4, { seed: 1, concurrency: 2 });
  expect(most).toBe(2);
  expect((await textsOf(8, { seed: 1 })).slice(0, 4)).toEqual(few);
  expect(most).toBe(8);
  expect(await textsOf(4, { seed: 2 })).not.toEqual(few);
});

test('Best-of-8 is at most 1.2 nats away, and warns if its samples ignore their seeds', async () => {
  const { klBound, warnings } = await bestOfN(8, sampler(letterModel(), { seed: 0 }), countOf('a'));
  expect(klBound).toBeCloseTo(1.2044, 4);
  expect(warnings).toEqual([expect.stringContaining('All samples are the same')]);
});

test('one failure stops the other samples', async () => {
  const model = letterModel();
  const endless = sampler(model, { maxTokens: 1e9 });
  let calls = 0;
  const sample = (seed, { signal }) => (++calls === 3 ? Promise.reject(new Error('gone')) : endless(seed, { signal }));
  await expect(bestOfN(3, sample, countOf('a'))).rejects.toEqual(
    failure('CALLBACK_FAILED', 'The sampler failed: gone'),
  );
  await vi.waitFor(() => expect(model.open).toBe(0));
});

test.each([
  [0, sampler(letterModel()), countOf('a'), 'INVALID_OPTION', '`n`'],
  [2, async () => 'text', countOf('a'), 'CALLBACK_FAILED', 'must give what generate gives'],
  [2, (seed) => generate(letterModel(), `${seed}`, { maxTokens: 1 }), countOf('a'), 'CALLBACK_FAILED', 'one prompt'],
  [2, sampler(letterModel()), () => [-Infinity, -Infinity], 'INVALID_DATA', 'Every sample is vetoed'],
])('refusal %$', async (count, sample, reward, code, message) => {
  await expect(bestOfN(count, sample, reward)).rejects.toEqual(failure(code, message));
});
