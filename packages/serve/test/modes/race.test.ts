import { expect, test, vi } from 'vitest';
import { CHAT, eventsIn, inFrontOf, refusal, until } from '../support.js';

const RACE = { ...CHAT, n: 8, race: { k: 2 } };

/** Eight rollouts that have each written `begun`, of which two end. Gives the probes, once the others are cancelled. */
async function cutOff(calls, begun = { choices: [{ delta: { content: 'x' } }] }) {
  await until(() => expect(calls).toHaveLength(8));
  for (const call of calls.slice(2)) call.send(begun);
  await new Promise((resolve) => setTimeout(resolve, 30));
  for (const call of calls.slice(0, 2)) call.say('win');
  await until(() => expect(calls.filter(({ isCancelled }) => isCancelled)).toHaveLength(4));
  return calls.slice(2).filter(({ isCancelled }) => !isCancelled);
}

test('the winners and probes are the choices, with weights, and usage counts the cancelled rollouts too', async () => {
  const { post, calls } = await inFrontOf(() => {}, { owner: 'vllm' });
  const reply = post(RACE);
  const begun = { choices: [{ delta: { content: 'x' } }], usage: { prompt_tokens: 5, completion_tokens: 100 } };
  for (const probe of await cutOff(calls, begun)) probe.say('slow');
  const { choices, usage, race, object } = (await reply).body;
  expect(choices.map(({ index, role, weight, message }) => [index, role, weight, message.content])).toEqual([
    [0, 'winner', 1, 'win'],
    [1, 'winner', 1, 'win'],
    [2, 'probe', 3, 'xslow'],
    [3, 'probe', 3, 'xslow'],
  ]);
  expect(object).toBe('chat.completion');
  expect(usage).toMatchObject({
    prompt_tokens: 40,
    completion_tokens: 414,
    total_tokens: 454,
    upstream_calls: 8,
    estimated_calls: 4,
  });
  expect(race).toMatchObject({ n: 8, unbiased: true, probe_probability: 1 / 3, probe_pair_probability: 1 / 15 });
  expect([...race.aborted, ...choices.map(({ rollout }) => rollout)].sort()).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
  expect(new Set(calls.map(({ body }) => body.seed)).size).toBe(8);
  expect(calls[0].body).toMatchObject({ top_k: -1, temperature: 1, stream_options: { continuous_usage_stats: true } });
});

test('a stream has the winners while the probes still run, and counts chunks where the upstream does not', async () => {
  const { start, calls } = await inFrontOf(() => {});
  let text = '';
  start({ ...RACE, stream: true, stream_options: { include_usage: true } }).response.then((incoming) =>
    incoming.on('data', (chunk) => {
      text += chunk;
    }),
  );
  const weights = () => eventsIn(text).flatMap(({ choices }) => choices[0]?.weight ?? []);
  const probes = await cutOff(calls);
  await until(() => expect(eventsIn(text).at(-1).race).toMatchObject({ phase: 'cutoff', winners: 2 }));
  expect(weights()).toEqual([1, 1]);
  for (const probe of probes) probe.say('slow');
  await until(() => expect(text).toMatch(/\[DONE\]\n\n$/));
  expect(weights()).toEqual([1, 1, 3, 3]);
  const events = eventsIn(text);
  expect(events.slice(-2)).toMatchObject([{ race: { phase: 'settled' } }, { usage: { completion_tokens: 18 } }]);
  expect(events.slice(0, -1).filter(({ choices }) => choices.length !== 1)).toEqual([]);
  // An unknown server gets no field that it may not know.
  expect(Object.keys(calls[0].body).sort()).toEqual(['messages', 'model', 'seed', 'stream', 'stream_options']);
});

test('a probe that breaks fails the race, which is not to be retried, unless failures are to be flagged', async () => {
  for (const on_failure of ['throw', 'flag']) {
    const { post, calls } = await inFrontOf(() => {});
    const reply = post({ ...RACE, race: { k: 2, on_failure } });
    const [broken, sound] = await cutOff(calls);
    broken.response.destroy();
    sound.say('slow');
    expect(await reply).toMatchObject(
      on_failure === 'throw'
        ? { ...refusal(502), headers: { 'x-should-retry': 'false' } }
        : { body: { choices: { length: 3 }, race: { unbiased: false, failed: [{ probe: true }] } } },
    );
  }
});

test('a probe that runs out of time ends a stream with an error', async () => {
  const { post } = await inFrontOf((call) => void (call.index === 0 && call.say('win')));
  const { events, text } = await post({ ...CHAT, n: 2, stream: true, race: { k: 1, probeTimeoutMs: 20 } });
  expect(events.at(-1).error).toMatchObject({ code: 'timeout', message: expect.stringContaining('probe_timeout_ms') });
  expect(text).not.toContain('[DONE]');
});

test("a seed repeats the rollouts' seeds, and without one they differ", async () => {
  const { post } = await inFrontOf((call) => call.say(String(call.body.seed)));
  const texts = async (seed) =>
    (await post({ ...CHAT, seed, n: 2, race: { k: 2 } })).body.choices.map(({ message }) => message.content).sort();
  expect(await texts(7)).toEqual(await texts(7));
  expect(await texts()).not.toEqual(await texts());
});

const usage = { prompt_tokens: 3, completion_tokens: 2 };
const content = [-1, -2].map((logprob) => ({ token: 'a', logprob, top_logprobs: [{ token: 'b', logprob: -1 }] }));
const inChat = { delta: { content: 'a' }, finish_reason: 'stop', logprobs: { content } };
const inText = { text: 'a', finish_reason: 'stop', logprobs: { token_logprobs: [-1, -2] }, token_ids: [8, 9] };
const WHOLE = { prompt_token_ids: [1, 2, 3], token_ids: [8, 9], token_logprobs: [-1, -2], tokens_reason: null };
const ONE = { n: 1, race: { k: 1 } };

// Stand-ins, after the source of vLLM and SGLang.
test.each([
  [
    'vllm',
    CHAT,
    'model',
    { return_token_ids: true, logprobs: true },
    [{ prompt_token_ids: [1, 2, 3], choices: [{ ...inChat, token_ids: [8, 9] }] }],
  ],
  [
    'vllm',
    { prompt: 'a' },
    'model',
    { return_token_ids: true, logprobs: 1 },
    [{ choices: [{ ...inText, prompt_token_ids: [1, 2, 3] }] }],
  ],
  [
    'sglang',
    CHAT,
    'model_at_temperature',
    { return_input_ids: true, return_output_ids: true },
    [{ choices: [inChat] }, { choices: [], sglext: { input_ids: [1, 2, 3], output_ids: [[8, 9]] } }],
  ],
  [
    'someone',
    { prompt: [1, 2, 3], return_token_ids: true },
    'unknown',
    { return_token_ids: true },
    [{ choices: [inText] }],
  ],
])('%s gives whole token ids for %j', async (owner, request, logprobs_of, sent, chunks) => {
  const { post, calls } = await inFrontOf((call) => call.end(...chunks, { usage }), { owner });
  expect((await post({ ...request, ...ONE })).body).toMatchObject({
    choices: [{ ...WHOLE, logprobs: null }],
    race: { logprobs_of },
  });
  expect(calls[0].body).toMatchObject(sent);
});

test.each([
  ['short of its count', { prompt_tokens: 4, completion_tokens: 3 }],
  ['without a count', undefined],
])('ids that are %s are withheld', async (_, counted) => {
  const choices = [{ ...inText, prompt_token_ids: counted && [1, 2, 3] }];
  const { post } = await inFrontOf((call) => call.end({ choices, usage: counted }), { owner: 'vllm' });
  expect((await post({ prompt: 'a', ...ONE })).body.choices).toMatchObject([
    { prompt_token_ids: null, token_ids: null, token_logprobs: null, tokens_reason: expect.stringContaining('whole') },
  ]);
});

test('on llama.cpp a chat is raced as token ids, unless it has tools, whose calls come back whole', async () => {
  const call = { id: 'c', type: 'function', function: { name: 'f', arguments: '{}' } };
  const pieces = content.map((entry, i) => ({
    choices: [{ text: 'a', logprobs: { content: [{ ...entry, id: 8 + i }] } }],
    timings: { predicted_n: i + 1 },
  }));
  const routes = {
    '/apply-template': () => ({ prompt: '<user>Hi' }),
    '/tokenize': ({ body }) => ({ tokens: body.content === '<user>Hi' && [1, 2, 3] }),
    '/v1/completions': ({ end }) => end(...pieces, { choices: [{ finish_reason: 'stop' }], usage }),
    '/v1/chat/completions': ({ say }) =>
      say('', { delta: { tool_calls: [{ index: 0, ...call }] }, finish_reason: 'tool_calls' }),
  };
  const { post } = await inFrontOf((asked) => routes[asked.path](asked), { owner: 'llamacpp' });
  expect((await post({ ...CHAT, ...ONE, logprobs: true, tools: [] })).body.choices).toMatchObject([
    { ...WHOLE, message: { content: 'aa' }, logprobs: { content: [{ top_logprobs: [] }, { logprob: -2 }] } },
  ]);
  expect((await post({ ...CHAT, ...ONE, tools: [{}] })).body.choices).toMatchObject([
    {
      message: { content: null, tool_calls: [call] },
      token_ids: null,
      tokens_reason: expect.stringContaining('`tools`'),
    },
  ]);
  expect(await post({ ...CHAT, ...ONE, tools: [{}], return_token_ids: true })).toMatchObject(
    refusal(400, { param: 'tools' }),
  );
});

test('an upstream that fails to list its models is not taken for an unknown server, whose defaults would stay', async () => {
  const owner = vi.fn().mockReturnValueOnce(undefined).mockReturnValue('vllm');
  const { post, calls } = await inFrontOf((call) => call.say('a'), { owner });
  expect(await post({ ...CHAT, ...ONE })).toMatchObject(refusal(502));
  expect((await post({ ...CHAT, ...ONE })).status).toBe(200);
  expect(calls.map(({ body }) => body.top_k)).toEqual([-1]);
});

test('a race with no more stragglers than probes says that it cancelled nothing', async () => {
  const { post, calls } = await inFrontOf(() => {});
  const reply = post({ ...RACE, n: 4 });
  await until(() => expect(calls).toHaveLength(4));
  for (const call of calls) call.say('done');
  const { choices, race } = (await reply).body;
  expect(choices.map(({ weight }) => weight)).toEqual([1, 1, 1, 1]);
  expect(race.warnings).toEqual([expect.stringContaining('nothing was cancelled')]);
});
