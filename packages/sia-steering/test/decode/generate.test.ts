import { getEventListeners } from 'node:events';
import { describe, expect, test, vi } from 'vitest';
import { anyGate, denseGate, generate, stream } from '../../src/index.js';
import { failure, letterModel, likesA, scriptedModel, toyModel } from '../support.js';

const never = () => new Promise(() => {});
const dense = (value) => ({ value, gate: denseGate() });

test('a stream gives the steps of generate, and the result so far', async () => {
  const options = { value: likesA, maxTokens: 9, seed: 3 };
  const whole = await generate(letterModel(), 'x', options);
  const run = stream(letterModel(), 'x', options);
  expect(run.result).toBe(null);
  const results = [];
  for await (const step of run) results.push([step, run.result.steps.length, run.result.finishReason]);
  expect(results).toEqual(whole.steps.map((step, i) => [step, i + 1, i === 8 ? 'maxTokens' : null]));
  expect(run.result).toEqual(whole);
  expect(JSON.parse(JSON.stringify(whole))).toEqual(whole);
});

test('the value model sees the response so far, and an end token as the finished text', async () => {
  const model = toyModel(['one', ' two', '<end>'], (_, { length }) => (length === 0 ? [0] : [-Infinity, 0, -1]), {
    eos: 2,
  });
  const value = vi.fn(({ texts }) => texts.map((text) => (text === 'one' ? 0 : -Infinity)));
  const result = await generate(model, 'Count: ', { ...dense(value), maxTokens: 5 });
  expect(value.mock.lastCall[0]).toEqual({
    prompt: 'Count: ',
    text: 'one',
    stop: [],
    tokens: [0],
    candidates: [
      { token: 1, logprob: 0 },
      { token: 2, logprob: -1 },
    ],
    texts: ['one two', 'one'],
    tokensLeft: 3,
    vetoOnly: false,
  });
  expect(result).toMatchObject({ text: 'one', tokens: [0, 2], finishReason: 'eos', valueCalls: 2, junctionRate: 1 });
});

test('candidates have a text and a value at a junction, and neither elsewhere', async () => {
  const model = toyModel(['b', 'a'], () => [0, -1]);
  const { steps } = await generate(model, '', { ...dense(likesA), maxJunctions: 1, maxTokens: 2 });
  expect(steps.map(({ candidates }) => candidates.map(({ text }) => text))).toEqual([
    ['b', 'a'],
    [null, null],
  ]);
  expect(steps.flatMap(({ candidates }) => candidates.map(({ value }) => value))).toEqual([0, 1, null, null]);
});

test('warns of values that do nothing, and of a default gate that is nearly dense', async () => {
  const model = toyModel([...'abcd'], () => [0, 0, 0, 0]);
  const warningsWith = async (options) =>
    (await generate(model, '', { value: likesA, maxTokens: 10, ...options })).warnings;
  expect(await warningsWith({ gate: denseGate() })).toEqual([]);
  expect(await warningsWith({ gate: denseGate(), weight: 0.01 })).toEqual([expect.stringContaining('hardly moved')]);
  expect(await warningsWith({})).toEqual([expect.stringContaining('steered 10 of 10 tokens')]);
});

describe('frees the decoder', () => {
  test('at the end, leaving no listener on the signal', async () => {
    const [model, { signal }] = [letterModel(), new AbortController()];
    await generate(model, '', { ...dense(likesA), maxTokens: 3, signal });
    expect([model.open, getEventListeners(signal, 'abort')]).toEqual([0, []]);
  });

  test('of many runs that share a signal, through one listener', async () => {
    const [model, controller] = [letterModel(), new AbortController()];
    const runs = Array.from({ length: 12 }, () => generate(model, '', { ...dense(never), signal: controller.signal }));
    await vi.waitFor(() => expect(model.open).toBe(12));
    expect(getEventListeners(controller.signal, 'abort')).toHaveLength(1);
    controller.abort();
    await Promise.allSettled(runs);
    expect(model.open).toBe(0);
  });

  test('at a break, and keeps what was written', async () => {
    const model = letterModel();
    const run = stream(model, '');
    for await (const { index } of run) {
      expect(model.open).toBe(1);
      if (index === 2) break;
    }
    expect([model.open, run.result.text.length, run.result.finishReason]).toEqual([0, 3, null]);
  });

  test('at an abort while nobody is reading, and only once', async () => {
    const [model, controller] = [letterModel(), new AbortController()];
    const steps = stream(model, '', { signal: controller.signal })[Symbol.asyncIterator]();
    await steps.next();
    controller.abort('enough');
    await vi.waitFor(() => expect(model.open).toBe(0));
    await expect(steps.next()).rejects.toBe('enough');
    expect(model.open).toBe(0);
  });

  test('at an abort while the value model hangs', async () => {
    const model = letterModel();
    const run = generate(model, '', { ...dense(never), signal: AbortSignal.timeout(5) });
    await expect(run).rejects.toMatchObject({ name: 'TimeoutError' });
    expect(model.open).toBe(0);
  });

  test('at an abort while it is still starting', async () => {
    const [controller, dispose] = [new AbortController(), vi.fn()];
    let finishStarting = null;
    const start = () => new Promise((resolve) => (finishStarting = resolve));
    const run = generate({ ...letterModel(), start }, '', { signal: controller.signal });
    controller.abort('enough');
    await expect(run).rejects.toBe('enough');
    finishStarting({ dispose });
    await vi.waitFor(() => expect(dispose).toHaveBeenCalledOnce());
  });

  test.each([
    [() => [1, NaN, 0, 0], 'CALLBACK_FAILED', 'The value model gave NaN for the text'],
    [() => [1, Infinity, 0, 0], 'CALLBACK_FAILED', 'gave Infinity'],
    [() => [1, '2', 0, 0], 'CALLBACK_FAILED', 'gave "2"'],
    [() => [1], 'CALLBACK_FAILED', 'gave 1 score for 4 texts'],
    [() => 1, 'CALLBACK_FAILED', 'gave 1 for 4 texts'],
    [({ texts }) => texts.map(async () => 1), 'CALLBACK_FAILED', 'gave a Promise'],
    [() => Array(4).fill(-Infinity), 'INVALID_DATA', 'Every candidate is vetoed'],
    [() => Promise.reject(new Error('no memory')), 'CALLBACK_FAILED', 'The value model failed: no memory'],
  ])('when the value model is %s', async (value, code, message) => {
    const model = letterModel();
    await expect(generate(model, '', dense(value))).rejects.toEqual(failure(code, message));
    expect(model.open).toBe(0);
  });
});

test.each([
  [toyModel(['a'], () => [NaN]), '', {}, 'INVALID_DATA', 'the log-probability NaN'],
  [toyModel(['a'], () => [-Infinity]), '', {}, 'INVALID_DATA', 'no possible next token'],
  [Promise.resolve(letterModel()), '', {}, 'INVALID_DATA', 'got a Promise. Wrap yours with transformersModel'],
  [letterModel(), [{ role: 'user' }], {}, 'INVALID_DATA', 'messages[0].content must be text'],
  [letterModel(), '', { top_k: 3 }, 'INVALID_OPTION', 'Did you mean `topK`?'],
  [letterModel(), '', { gate: denseGate() }, 'INVALID_OPTION', '`gate` needs a `value`'],
  [letterModel(), '', { value: likesA, gate: denseGate }, 'CALLBACK_FAILED', 'Pass denseGate(), not denseGate'],
  [letterModel(), '', { value: likesA, gate: async () => false }, 'CALLBACK_FAILED', 'got a Promise'],
  [letterModel(), '', { value: likesA, gate: anyGate(async () => false) }, 'CALLBACK_FAILED', 'got a Promise'],
  [letterModel(), '', { value: likesA, gate: () => null.entropy }, 'CALLBACK_FAILED', 'The gate failed: Cannot read'],
  [{ ...letterModel(), start: async () => {} }, '', {}, 'INVALID_DATA', 'top, push and dispose, got undefined'],
  [{ ...letterModel(), decode: async () => '' }, '', {}, 'INVALID_DATA', 'decode must return text, got a Promise'],
  [{ ...letterModel(), isEos: async () => false }, '', {}, 'INVALID_DATA', 'true or false, got a Promise'],
  [scriptedModel(['a'], [0]), '', { value: {} }, 'INVALID_OPTION', 'head.value'],
])('refusal %$', async (model, prompt, options, code, message) => {
  await expect(generate(model, prompt, options)).rejects.toEqual(failure(code, message));
});
