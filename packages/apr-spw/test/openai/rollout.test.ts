import { getEventListeners } from 'node:events';
import { race, toJsonLines } from '@theoremkit/apr-spw';
import { openAIRollout } from '@theoremkit/apr-spw/openai';
import { afterEach, expect, test, vi } from 'vitest';
import { flush, refusal } from '../support.js';

const BASE = { baseURL: 'http://127.0.0.1:1/proxy/v1/', body: { messages: [] } };
const event = (value) => `data: ${JSON.stringify(value)}\r\n\r\n`;
const delta = (fields, more) => event({ choices: [{ delta: fields, ...more }] });
const END = delta({}, { finish_reason: 'stop' });

/** A `fetch` that answers with this text, in pieces of `size` bytes. */
function streaming(text, size = 1e6) {
  const bytes = new TextEncoder().encode(text);
  const start = (controller) => {
    for (let at = 0; at < bytes.length; at += size) controller.enqueue(bytes.subarray(at, at + size));
    controller.close();
  };
  return vi.fn(
    async () => new Response(new ReadableStream({ start }), { headers: { 'content-type': 'text/event-stream' } }),
  );
}

afterEach(() => vi.useRealTimers());

test.each([1, 2, 7, 1000])('a chat is put together from pieces of %i bytes', async (size) => {
  const call = (id, piece) => ({ tool_calls: [{ index: 0, id, function: piece }] });
  const fetch = streaming(
    [
      ': ping\n\n',
      delta({ role: 'assistant', content: null, reasoning_content: 'hm' }),
      delta(
        { content: 'né 🙂' },
        {
          logprobs: {
            content: [
              { logprob: -1, id: 7 },
              { logprob: -2, id: 8 },
            ],
          },
        },
      ),
      delta(call('c1', { name: 'add', arguments: '{"a"' })),
      delta(call(null, { arguments: ':1}' }), { finish_reason: 'length' }),
      event({ choices: [], usage: { completion_tokens: 2, prompt_tokens: 4 } }),
      'data: [DONE]\n\n',
    ].join(''),
    size,
  );
  const onToken = vi.fn();
  expect(await openAIRollout({ ...BASE, fetch, onToken })({ index: 3 })).toEqual({
    prompt: [],
    text: 'né 🙂',
    refusal: null,
    reasoning: 'hm',
    toolCalls: [{ id: 'c1', name: 'add', arguments: '{"a":1}' }],
    finishReason: 'length',
    tokens: 2,
    promptTokens: 4,
    logprobs: [-1, -2],
    logprobsReason: null,
    tokenIds: [7, 8],
    tokenIdsReason: null,
    promptTokenIds: null,
  });
  expect(onToken.mock.calls).toEqual([
    ['hm', { index: 3 }],
    ['né 🙂', { index: 3 }],
  ]);
});

test('a prompt goes to the other endpoint with its seed, and tokens are not guessed', async () => {
  const choice = { text: 'ab', finish_reason: 'stop', token_ids: [5], logprobs: { token_logprobs: [-3] } };
  const fetch = streaming(event({ choices: [choice] }));
  const { signal } = new AbortController();
  const run = openAIRollout({ ...BASE, model: 'm', apiKey: 'k', body: { prompt: [1, 2], top_k: 0 }, fetch });
  expect(await run({ seed: 11, signal })).toMatchObject({ text: 'ab', tokens: null, tokenIds: [5], logprobs: [-3] });
  const [url, { body, headers }] = fetch.mock.calls[0];
  expect([url, headers.get('authorization')]).toEqual(['http://127.0.0.1:1/proxy/v1/completions', 'Bearer k']);
  expect(JSON.parse(body)).toEqual({
    prompt: [1, 2],
    top_k: 0,
    model: 'm',
    seed: 11,
    stream: true,
    stream_options: { include_usage: true },
  });
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});

test.each([
  [delta({ content: 'half' }), /ended before the answer/],
  [`${delta({ content: 'half' })}data: [DONE]\n\n`, /ended before the answer/],
  [delta({}, { finish_reason: 'abort' }), /gave up.*"abort"/],
  [delta({ content: 'half' }, { finish_reason: 'content_filter' }), /gave up.*"content_filter"/],
  [event({ error: { message: 'out of\u001b memory' } }) + END, /reported: out of\\u001b memory/],
  [event({ object: 'error', message: 'too long' }), /reported: too long/],
  ['error: {"message":"no slot"}\n\n', /no slot/],
  ['data: {"cho\n\n', /not a JSON object/],
])('the stream %j fails the race', async (text, message) => {
  const run = openAIRollout({ ...BASE, fetch: streaming(text) });
  await expect(race(run, { n: 2, k: 1 }).settled).rejects.toEqual(refusal('SERVER_ERROR', message));
});

test('a reply that is no stream, or that breaks, is an error', async () => {
  const answering = (response) => openAIRollout({ ...BASE, fetch: async () => response })();
  await expect(answering(Response.json({}))).rejects.toEqual(refusal('SERVER_ERROR', /not a stream/));
  const broken = new ReadableStream({ pull: (controller) => controller.error(new Error('reset')) });
  await expect(answering(new Response(broken))).rejects.toEqual(refusal('SERVER_ERROR', /connection broke/));
});

const failure = (code) => new TypeError('fetch failed', { cause: { code } });

test('a request on a connection that the server had closed is sent again, with its seed', async () => {
  const fetch = streaming(END).mockRejectedValueOnce(failure('UND_ERR_SOCKET'));
  expect(await openAIRollout({ ...BASE, fetch })({ seed: 3 })).toMatchObject({ finishReason: 'stop' });
  expect(fetch.mock.calls.map(([, { body }]) => JSON.parse(body).seed)).toEqual([3, 3]);
});

test.each([
  ['ECONNRESET', 3],
  ['ECONNREFUSED', 1],
])('a lasting %s is an error after %i attempts', async (code, attempts) => {
  const fetch = vi.fn().mockRejectedValue(failure(code));
  await expect(openAIRollout({ ...BASE, fetch })()).rejects.toEqual(refusal('SERVER_ERROR', code));
  expect(fetch).toHaveBeenCalledTimes(attempts);
});

/** Stands for SGLang: generations never end, and `onAbortRequest` answers the aborts. */
function hanging(onAbortRequest) {
  const [generations, aborts] = [[], []];
  const fetch = (url, { body, signal }) => {
    const request = { url, signal, body: JSON.parse(body) };
    if (!url.endsWith('abort_request')) return new Promise(() => generations.push(request));
    aborts.push({ ...request, wasOpen: !generations.find(({ body }) => body.rid === request.body.rid).signal.aborted });
    return onAbortRequest();
  };
  return { fetch, generations, aborts };
}

test('SGLang is told of each aborted rollout alone, before its connection closes', async () => {
  const { fetch, generations, aborts } = hanging(async () => new Response(''));
  const stop = new AbortController();
  const run = openAIRollout({ ...BASE, fetch, cancel: 'sglang' });
  await race(run, { n: 12, deadlineMs: 0, signal: stop.signal }).winners;
  await vi.waitFor(() => expect(generations.filter(({ signal }) => signal.aborted)).toHaveLength(10));
  const closed = generations.filter(({ signal }) => signal.aborted);
  expect(aborts.map(({ url, body, wasOpen }) => [url, body, wasOpen])).toEqual(
    closed.map(({ body }) => ['http://127.0.0.1:1/proxy/abort_request', { rid: body.rid }, true]),
  );
  // SGLang matches ids by their start.
  const ids = generations.map(({ body }) => body.rid);
  expect(ids.filter((id) => ids.filter((other) => other.startsWith(id)).length > 1)).toEqual([]);
  stop.abort();
});

test.each([
  [async () => new Response('no', { status: 401 }), /401/],
  [() => new Promise(() => {}), /did not answer/],
])('an abort that fails is reported, and the connection is closed anyway', async (onAbortRequest, message) => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const { fetch, generations } = hanging(onAbortRequest);
  const [stop, onCancelError] = [new AbortController(), vi.fn()];
  const rollout = openAIRollout({ ...BASE, fetch, cancel: 'sglang', onCancelError })({ signal: stop.signal });
  stop.abort('enough');
  await expect(rollout).rejects.toBe('enough');
  await flush();
  await vi.advanceTimersByTimeAsync(2000);
  expect(onCancelError.mock.calls).toEqual([[refusal('SERVER_ERROR', message)]]);
  expect([generations[0].signal.aborted, vi.getTimerCount()]).toEqual([true, 0]);
});

test.each([
  [{ baseURL: undefined }, /`baseURL`/],
  [{ body: {} }, /"messages" or "prompt"/],
  [{ body: { prompt: ['a', 'b'] } }, /one "prompt"/],
  [{ body: { prompt: 'a', n: 8 } }, /cannot set "n"/],
  [{ body: { prompt: 'a', seed: 1 } }, /cannot set "seed"/],
  [{ body: { prompt: 'a', stream: false } }, /"stream"/],
])('%j is refused', (options, message) => {
  expect(() => openAIRollout({ ...BASE, ...options })).toThrow(refusal('INVALID_OPTION', message));
});

test.each([{ usage: { completion_tokens: 9 } }, { timings: { predicted_n: 9 } }])(
  'lists that fall short of the count in %j are null, with the reason',
  async (count) => {
    const emoji = delta({ content: '😀' }, { logprobs: { content: [{ id: 128, logprob: -1 }] } });
    const reason = expect.stringMatching(/sent 2 for 9 tokens.*inside a character/);
    expect(await openAIRollout({ ...BASE, fetch: streaming(emoji + emoji + END + event(count)) })()).toMatchObject({
      text: '😀😀',
      tokens: 9,
      tokenIds: null,
      tokenIdsReason: reason,
      logprobs: null,
      logprobsReason: reason,
    });
  },
);

test('a refusal is an answer, with its own log-probabilities', async () => {
  const piece = (refusal) => delta({ refusal }, { logprobs: { content: null, refusal: [{ logprob: -2 }] } });
  expect(await openAIRollout({ ...BASE, fetch: streaming(piece('I will') + piece(' not.') + END) })()).toMatchObject({
    text: '',
    refusal: 'I will not.',
    logprobs: [-2, -2],
    tokenIdsReason: 'The server sent none.',
  });
});

test('each JSON line has the prompt as it was sent', async () => {
  const messages = [{ role: 'user', content: 'Hi' }];
  const { settled } = race(openAIRollout({ ...BASE, body: { messages }, fetch: streaming(END) }), { n: 1, k: 1 });
  messages.push({ role: 'user', content: 'Later' });
  expect(JSON.parse(toJsonLines(await settled, [1])).prompt).toEqual([{ role: 'user', content: 'Hi' }]);
});

const QUEUE_FULL = event({ error: { object: 'error', message: 'The request queue is full.', code: 503 } });

test.each([
  ['a 429', () => new Response('', { status: 429 })],
  ["SGLang's 503 within a stream", () => new Response(QUEUE_FULL)],
])('after %s the rollout is sent again with its seed, unless it has been aborted', async (_, refuse) => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const fetch = streaming(END).mockImplementationOnce(refuse).mockImplementationOnce(refuse);
  const run = openAIRollout({ ...BASE, fetch: async (...args) => fetch(...args) });
  const stop = new AbortController();
  const outcomes = Promise.allSettled([run({ seed: 1 }), run({ seed: 2, signal: stop.signal })]);
  await vi.advanceTimersByTimeAsync(100);
  stop.abort('enough');
  await vi.runAllTimersAsync();
  expect(await outcomes).toMatchObject([{ value: { finishReason: 'stop' } }, { reason: 'enough' }]);
  expect(fetch.mock.calls.map(([, { body }]) => JSON.parse(body).seed)).toEqual([1, 2, 1]);
});

test('an answer that has begun is not drawn again, and the race fails with the status', async () => {
  const fetch = streaming(delta({ content: 'half' }) + QUEUE_FULL);
  const { settled } = race(openAIRollout({ ...BASE, fetch }), { n: 1, k: 1 });
  await expect(settled).rejects.toMatchObject({ code: 'SERVER_ERROR', status: 503 });
  expect(fetch).toHaveBeenCalledOnce();
});

test('a stream that falls silent fails with that cause', async () => {
  const run = openAIRollout({ ...BASE, timeoutMs: 5, fetch: async () => new Response(new ReadableStream()) });
  await expect(run()).rejects.toEqual(refusal('SERVER_ERROR', /sent nothing for 0.005 s/));
});

test("the prompt's ids are whole or null, and each chunk can be heard", async () => {
  for (const [prompt_tokens, promptTokenIds] of [
    [2, [5, 6]],
    [3, null],
  ]) {
    const first = { prompt_token_ids: [5, 6], choices: [] };
    const fetch = streaming(event(first) + END + event({ usage: { prompt_tokens } }));
    const onChunk = vi.fn();
    expect(await openAIRollout({ ...BASE, fetch, onChunk })({ index: 4 })).toMatchObject({ promptTokenIds });
    expect([onChunk.mock.calls.length, onChunk.mock.calls[0]]).toEqual([3, [first, { index: 4 }]]);
  }
});
