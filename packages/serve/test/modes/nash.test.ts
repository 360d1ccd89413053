import { expect, test, vi } from 'vitest';
import { CHAT, inFrontOf, mockServer, refusal } from '../support.js';

const NASH = { ...CHAT, n: 3, nash: {} };
const HANDS = ['rock', 'paper', 'scissors'];
const hands = (call) => call.say(HANDS[call.index % 3]);
const beats = (first, second) => Number((HANDS.indexOf(first) - HANDS.indexOf(second) + 3) % 3 === 1);
const lotteryOf = ({ body }) =>
  Object.fromEntries(body.nash.lottery.map(({ text, probability }) => [text, probability]));
const shownIn = ({ body }) => [...body.messages[0].content.matchAll(/Answer .: "(\w+)"/g)].map(([, text]) => text);
const topTokens = (chances) => ({
  logprobs: {
    content: [{ top_logprobs: Object.entries(chances).map(([token, p]) => ({ token, logprob: Math.log(p) })) }],
  },
});

test('the choice is drawn from the lottery that none beats', async () => {
  const judge = vi.fn(beats);
  const { post } = await inFrontOf(hands, { judge });
  const reply = await post(NASH);
  const { choices, nash } = reply.body;
  expect(lotteryOf(reply)).toEqual(Object.fromEntries(HANDS.map((hand) => [hand, expect.closeTo(1 / 3, 9)])));
  expect(choices.map(({ message }) => message.content)).toEqual([nash.lottery[nash.chosen].text]);
  expect(nash).toMatchObject({ gap: expect.closeTo(0, 9), converged: true, judge_calls: 6 });
  expect(judge.mock.calls[0][2].prompt).toBe('Hi');
  const { events } = await post({ ...NASH, stream: true });
  const streamed = events.at(-1).nash;
  expect(events.map(({ choices }) => choices[0].delta.content ?? '').join('')).toBe(
    streamed.lottery[streamed.chosen].text,
  );
});

test('four are sampled by default, of which those that fail or are cut off are left out', async () => {
  const answers = [
    ({ json }) => json({}, 500),
    ({ say }) => say('the longest', { finish_reason: 'length' }),
    ({ say }) => say('long'),
    ({ say }) => say('a'),
  ];
  const reward = (texts) => texts.map(({ length }) => length);
  const { post } = await inFrontOf((call) => answers[call.index](call), { reward });
  const reply = await post({ ...CHAT, nash: {} });
  expect(lotteryOf(reply)).toEqual({ long: 1, a: 0 });
  expect(reply.body.nash.warnings).toEqual([
    expect.stringMatching(/1 of 4.*failed: <upstream>/),
    expect.stringMatching(/1 of 4.*cut off/),
  ]);
});

const longerWins = (call) => (shownIn(call)[0].length > shownIn(call)[1].length ? 'A' : 'B');

test.each([
  [
    'the odds of its first token',
    1,
    (call) => call.say('x', topTokens({ x: 0.5, A: 0.1, B: 0.1, [longerWins(call)]: 0.3 })),
  ],
  [
    'its reply, if it reasons first',
    2,
    (call) => call.say(`A?</think>{"verdict":"${longerWins(call)}"}`, topTokens({ '<think>': 0.99, A: 1e-3, B: 1e-9 })),
  ],
])('a model on the upstream judges by %s, and its calls count', async (_, callsPerVerdict, judge) => {
  const { post, calls } = await inFrontOf((call) => (call.body.model === 'j' ? judge(call) : hands(call)), {
    judgeModel: 'j',
    rubric: 'Be long.',
  });
  const reply = await post(NASH);
  const { usage, nash } = reply.body;
  expect(lotteryOf(reply)).toEqual({ rock: 0, paper: 0, scissors: 1 });
  expect(usage).toMatchObject({
    upstream_calls: calls.length,
    prompt_tokens: 5 * calls.length,
    sampling: { completion_tokens: 17 },
  });
  expect(usage.judging.calls).toBe(callsPerVerdict * nash.judge_calls);
  expect(calls.at(-1).body.messages[0].content).toContain('Be long.');
});

test('a judge whose server has neither log-probabilities nor schemas is asked plainly', async () => {
  const judge = (call) =>
    call.body.logprobs || call.body.response_format ? call.json({}, 400) : call.say(longerWins(call));
  const { post } = await inFrontOf((call) => (call.body.model === 'j' ? judge(call) : hands(call)), {
    judgeModel: 'j',
  });
  expect(lotteryOf(await post(NASH))).toEqual({ rock: 0, paper: 0, scissors: 1 });
});

test("an endpoint judges at its very address, without the upstream's key", async () => {
  const endpoint = await mockServer(({ body }) => ({ probability: Number(body.first < body.second) }));
  const { post } = await inFrontOf(hands, { judge: `${endpoint.url}/judge?token=abcdefgh`, upstreamKey: 'secret' });
  expect(lotteryOf(await post(NASH))).toEqual({ rock: 0, paper: 1, scissors: 0 });
  expect(endpoint.calls[0]).toMatchObject({ path: '/judge?token=abcdefgh', body: { prompt: 'Hi' } });
  expect(endpoint.calls[0].headers.authorization).toBeUndefined();
});

test("a judge's failure is the server's, and shows no address", async () => {
  const endpoint = await mockServer(({ json, path }) => json({ error: path }, 404));
  for (const [options, status, message] of [
    [{ judge: `${endpoint.url}/judge?token=abcdefgh` }, 502, /<judge>.* 404: \/judge\?token=<key>/],
    [{ judge: () => 2 }, 502, /probability from 0 to 1/],
    [{ judge: () => new Promise(() => {}), timeoutMs: 500 }, 504, /The judge sent nothing/],
    [{ reward: () => 1 }, 502, /one number for each/],
    [{ judgeModel: 'j' }, 502, /--judge-model.*404/],
  ]) {
    const { post } = await inFrontOf((call) => (call.body.model === 'j' ? call.json({}, 404) : hands(call)), options);
    expect(await post(NASH)).toMatchObject(refusal(status, { message: expect.stringMatching(message) }));
  }
});
