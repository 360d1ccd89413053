import { expect, test } from 'vitest';
import { inFrontOf, mockServer, refusal } from '../support.js';

/** A model that writes "a" or "b" with even odds for ever. */
const coin = () => ({
  choices: [{ text: 'a', logprobs: { top_logprobs: [{ a: Math.log(0.5), b: Math.log(0.5) }] } }],
  usage: { prompt_tokens: 10, completion_tokens: 1 },
});
const likesB = (texts) => texts.map((text) => 50 * text.replaceAll('a', '').length);
const STEER = { prompt: 'Go', max_tokens: 6, steer: { entropy_threshold: 0 } };

test('the reward steers, and usage counts the call for each token', async () => {
  const { post } = await inFrontOf(coin, { reward: likesB });
  expect((await post({ ...STEER, top_p: 1, user: 'me', stop: null })).body).toMatchObject({
    object: 'text_completion',
    model: 'm',
    choices: [{ text: 'bbbbbb', finish_reason: 'length' }],
    usage: { prompt_tokens: 60, completion_tokens: 6, upstream_calls: 6, estimated_calls: 0 },
    steer: { junction_rate: 1, kl: expect.closeTo(6 * Math.LN2, 9) },
  });
  const textOf = async (more) => (await post({ ...STEER, ...more })).body.choices[0].text;
  expect(await textOf({ steer: { entropy_threshold: 0, weight: -1 } })).toBe('aaaaaa');
  expect(await textOf({ stop: ['a', 'b'] })).toBe('');
  expect(await post({ ...STEER, model: 'other' })).toMatchObject(refusal(404, { param: 'model' }));
});

test('each request has a fresh seed, which repeats it', async () => {
  const { post } = await inFrontOf(coin, { reward: (texts) => texts.map(() => 0) });
  const ask = async (seed) => (await post({ ...STEER, max_tokens: 12, seed })).body;
  const [first, second] = [await ask(), await ask()];
  expect(first.steer.seed).not.toBe(second.steer.seed);
  expect((await ask(first.steer.seed)).choices).toEqual(first.choices);
});

test('an endpoint can veto, and the text streams a token at a time', async () => {
  const endpoint = await mockServer(({ body }) => ({
    scores: body.texts.map((text) => (text.includes('a') ? 'veto' : 0)),
  }));
  const { post } = await inFrontOf(coin, { reward: endpoint.url });
  const { events, text } = await post({ ...STEER, steer: {}, stream: true });
  expect(events.map(({ choices }) => choices[0].text).filter(Boolean)).toEqual(Array(6).fill('b'));
  expect(text).toMatch(/"steer":.*\n\ndata: \[DONE\]\n\n$/);
  expect(endpoint.calls[0].body.prompt).toBe('Go');
});

test('an upstream that fails in the middle ends the stream with an error', async () => {
  const { post } = await inFrontOf((call) => (call.index < 10 ? coin() : call.json({}, 500)), { reward: likesB });
  const { status, events } = await post({ ...STEER, max_tokens: 20, stream: true });
  expect([status, events[0].choices[0].text, events.at(-1).error.code]).toEqual([200, 'b', 'upstream_error']);
});
