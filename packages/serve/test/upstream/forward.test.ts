import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { CHAT, event, inFrontOf, mockServer, readReply, refusal, until } from '../support.js';

const EVENTS = { 'content-type': 'text/event-stream' };

test('a request and its reply pass through byte for byte', async () => {
  const [asked, answered] = ['{ "seed": 12345678901234567891, "prompt": "é" }', '{"x": 1.0 }'];
  const { post, calls } = await inFrontOf(({ response }) => {
    response.writeHead(200, { 'content-type': 'application/json' }).end(answered);
  });
  expect((await post(asked)).text).toBe(answered);
  expect(calls[0].text).toBe(asked);
  await post({ ...CHAT, race: null });
  expect(calls[1].body).toEqual(CHAT);
});

test.each(['\n', '\r\n'])('an event is passed on as soon as it is whole, with the line end %j', async (end) => {
  const { start, calls } = await inFrontOf(
    ({ response }) => void response.writeHead(200, EVENTS).write(`data: 1${end}`),
  );
  const { response } = start(CHAT);
  await until(() => expect(calls).toHaveLength(1));
  await sleep(5);
  calls[0].response.write(`${end}data: 2`);
  const incoming = await response;
  expect(String(await once(incoming, 'data'))).toBe(`data: 1${end}${end}`);
  calls[0].response.end(`${end}${end}data: 3`);
  expect((await readReply(incoming)).text).toBe(`data: 2${end}${end}data: 3`);
});

test.each([
  ['breaks', 'upstream_error', ({ response }) => response.destroy()],
  ['falls silent', 'timeout', () => {}],
])('a stream that %s in the middle of an event ends with an error', async (_, code, interrupt) => {
  const half = ({ response }) => void response.writeHead(200, EVENTS).write(`${event({ a: 1 })}data: {"ha`);
  const { start, calls } = await inFrontOf(half, { timeoutMs: code === 'timeout' ? 500 : 60_000 });
  const incoming = await start(CHAT).response;
  interrupt(calls[0]);
  const { events, text } = await readReply(incoming);
  expect(events).toMatchObject([{ a: 1 }, { error: { code } }]);
  expect(text).not.toContain('[DONE]');
});

test('a client that does not read holds the upstream back, and gets everything once it does', async () => {
  const piece = event({ text: 'x'.repeat(2 ** 18) });
  const total = 256;
  let sent = 0;
  const { start } = await inFrontOf(async ({ response }) => {
    response.writeHead(200, EVENTS);
    for (; sent < total; sent++) if (!response.write(piece)) await once(response, 'drain');
    response.end();
  });
  const incoming = await start(CHAT).response;
  // Turns of the event loop, since a busy machine can let any time pass within one.
  for (let quietTurns = 0; quietTurns < 200; ) {
    const before = sent;
    await sleep(1);
    quietTurns = sent === before ? quietTurns + 1 : 0;
  }
  expect(sent).toBeLessThan(total);
  let size = 0;
  for await (const chunk of incoming) size += chunk.length;
  expect(size).toBe(total * piece.length);
});

test("the upstream's errors keep their status and shape, or are given one, and never show its key or address", async () => {
  const replies = [
    [400, '{"error":{"message":"Too long for sk-secret","code":7}}'],
    [404, '{"object":"error","message":"No such model"}'],
    [500, '<html>Oops</html>'],
    [401, '{"error":{"message":"Wrong key sk-s***et"}}'],
    [200, '<html>A home page</html>'],
    [500, 'Oops, sk-secret'],
  ];
  const answer = ({ index, response }) => void response.writeHead(replies[index][0]).end(replies[index][1]);
  const { post } = await inFrontOf(answer, { upstreamKey: 'sk-secret' });
  expect(await post(CHAT)).toMatchObject(refusal(400, { message: 'Too long for <key>', code: 7 }));
  expect(await post(CHAT)).toMatchObject(refusal(404, { message: expect.stringContaining('No such model') }));
  expect(await post(CHAT)).toMatchObject(refusal(502, { type: 'server_error' }));
  expect(await post(CHAT)).toMatchObject(refusal(502, { message: expect.stringMatching(/^[^*]*--upstream-key/) }));
  expect(await post(CHAT)).toMatchObject(refusal(502, { message: expect.stringContaining('Check --upstream') }));
  expect(await post({ ...CHAT, n: 1, race: { k: 1 } })).toMatchObject(
    refusal(502, { message: 'Rollout 0 failed: <upstream>/v1/chat/completions answered 500: Oops, <key>' }),
  );
});

test.each([{}, { n: 1, race: { k: 1 } }, { nash: {} }, { steer: {} }])(
  'no redirect is followed for %j',
  async (fields) => {
    const elsewhere = await mockServer(() => ({}));
    const redirect = ({ response }) => void response.writeHead(307, { location: `${elsewhere.url}/x` }).end();
    const { post } = await inFrontOf(redirect, { upstreamKey: 'sk-secret', reward: () => [0] });
    const reply = await post({ prompt: 'Go', ...fields });
    expect(reply).toMatchObject(refusal(502, { message: expect.stringContaining('Redirects') }));
    expect([reply.headers.location, elsewhere.calls]).toEqual([undefined, []]);
  },
);

test('a kept connection that the upstream has closed is replaced, but a fresh one is not tried again', async () => {
  const { post, calls } = await inFrontOf(({ index, response }) => (index % 2 ? { index } : void response.destroy()));
  expect(await post(CHAT)).toMatchObject(refusal(502, { code: 'upstream_unreachable' }));
  expect([(await post(CHAT)).body, (await post(CHAT)).body]).toEqual([{ index: 1 }, { index: 3 }]);
  expect(calls).toHaveLength(4);
});
