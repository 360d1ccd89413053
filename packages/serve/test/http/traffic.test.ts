import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { CHAT, inFrontOf, readReply, refusal, until } from '../support.js';

test('closing waits for the requests under way, and takes no more', async () => {
  const { post, close, calls } = await inFrontOf(() => {}, { drainMs: 60_000 });
  const reply = post(CHAT);
  await until(() => expect(calls).toHaveLength(1));
  const closed = close();
  await expect(post(CHAT)).rejects.toMatchObject({ code: 'ECONNREFUSED' });
  calls[0].json({ done: true });
  expect((await reply).body).toEqual({ done: true });
  await closed;
});

test('at the deadline the requests get an error, also within a stream, and their upstream calls are cancelled', async () => {
  const { post, start, close, calls } = await inFrontOf(({ index, send }) => void (index === 0 && send({ a: 1 })), {
    drainMs: 5,
  });
  const streamed = readReply(await start(CHAT).response);
  const raced = post({ ...CHAT, n: 2, race: { k: 1 } });
  await until(() => expect(calls).toHaveLength(3));
  await close();
  expect(await raced).toMatchObject(refusal(503, { code: 'shutting_down' }));
  expect((await streamed).events).toMatchObject([{ a: 1 }, { error: { code: 'shutting_down' } }]);
  await until(() => expect(calls.map(({ isCancelled }) => isCancelled)).toEqual([true, true, true]));
});

test.each([
  [{}, 1],
  [{ n: 3, race: { k: 1 } }, 3],
  [{ n: 3, nash: {} }, 3],
  [{ steer: {} }, 1],
])('a client that hangs up on %j cancels its upstream calls', async (fields, count) => {
  const { start, calls, records } = await inFrontOf(() => {}, { reward: (texts) => texts.map(() => 0) });
  const { outgoing } = start({ prompt: 'Go', ...fields });
  await until(() => expect(calls).toHaveLength(count));
  outgoing.destroy();
  await until(() => expect(calls.filter(({ isCancelled }) => isCancelled)).toHaveLength(count));
  expect(records).toMatchObject([{ route: 'POST /v1/completions', status: 499 }]);
});

test('so does one that has sent several requests down one connection, and their places are free again', async () => {
  const { url, post, calls } = await inFrontOf(({ index }) => index >= 3 && {}, { maxConcurrent: 3 });
  const head =
    'POST /v1/completions HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 2';
  const socket = connect(new URL(url).port, '127.0.0.1');
  socket.write(`${head}\r\n\r\n{}`.repeat(3));
  await until(() => expect(calls).toHaveLength(3));
  socket.destroy();
  await until(() => expect(calls.map(({ isCancelled }) => isCancelled)).toEqual([true, true, true]));
  const replies = await Promise.all([post(CHAT), post(CHAT), post(CHAT)]);
  expect(replies.map(({ status }) => status)).toEqual([200, 200, 200]);
});

test.each([{}, { n: 2, race: { k: 1 } }, { nash: {} }, { steer: {} }])(
  'a silent upstream gives %j a 504',
  async (fields) => {
    const { post } = await inFrontOf(() => {}, { timeoutMs: 30, reward: (texts) => texts.map(() => 0) });
    const message = expect.stringContaining('--timeout');
    expect(await post({ prompt: 'Go', ...fields })).toMatchObject(refusal(504, { code: 'timeout', message }));
  },
);
