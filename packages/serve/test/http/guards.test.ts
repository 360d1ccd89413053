import { expect, test } from 'vitest';
import { serve } from '../../src/index.js';
import { CHAT, inFrontOf, JSON_TYPE, readReply, refusal, until } from '../support.js';

const fine = () => ({ choices: [] });

test.each([
  [{ origin: 'https://example.com' }, 403, 'web_page'],
  [{ origin: 'null' }, 403, 'web_page'],
  [{ origin: 'http://localhost:3000' }, 403, 'web_page'],
  [{ 'sec-fetch-site': 'cross-site' }, 403, 'web_page'],
  [{ host: 'example.com:8400' }, 403, 'foreign_host'],
  [{ host: '127.0.0.1.example.com' }, 403, 'foreign_host'],
  [{ host: 'localhost.example.com' }, 403, 'foreign_host'],
  [{ 'content-type': 'text/plain' }, 415, 'not_json'],
  [{ 'content-type': 'text/plain; application/json' }, 415, 'not_json'],
  [{ 'content-encoding': 'gzip' }, 415, 'not_json'],
])('a request with %j is refused before the upstream hears of it', async (headers, status, code) => {
  const { post, calls } = await inFrontOf(fine);
  expect(await post(CHAT, { headers: { ...JSON_TYPE, ...headers } })).toMatchObject(refusal(status, { code }));
  expect(calls).toEqual([]);
});

test('loopback names pass, and neither a preflight nor the upstream brings CORS headers', async () => {
  const { post } = await inFrontOf(({ response }) => {
    response.setHeader('access-control-allow-origin', '*').setHeader('x-request-id', '7');
    return fine();
  });
  const replies = [
    await post(CHAT, { headers: { 'content-type': 'application/json; charset=utf-8', host: 'localhost:1' } }),
    await post(CHAT, { headers: { ...JSON_TYPE, host: '[::1]:1' } }),
    await post('', { method: 'OPTIONS', headers: { origin: 'https://example.com' } }),
  ];
  expect(replies.map(({ status }) => status)).toEqual([200, 200, 403]);
  expect(replies[0].headers['x-request-id']).toBe('7');
  expect(JSON.stringify(replies)).not.toContain('access-control');
});

test("the client's key is checked on every route, and the upstream gets only its own", async () => {
  const { post, calls, records } = await inFrontOf((call) => call.say('a'), { apiKey: 'ours', upstreamKey: 'theirs' });
  const as = (authorization) => ({ headers: { ...JSON_TYPE, authorization, cookie: 'ours', host: 'gpu-box' } });
  for (const wrong of ['', 'Bearer our', 'Bearer ourss', 'Bearer theirs', 'ours']) {
    expect(await post(CHAT, as(wrong))).toMatchObject(refusal(401, { type: 'authentication_error' }));
  }
  expect((await post('', { path: 'models', method: 'GET' })).status).toBe(401);
  expect((await post(CHAT, as('Bearer ours'))).status).toBe(200);
  expect((await post({ ...CHAT, n: 1, race: { k: 1 } }, as('bearer ours'))).status).toBe(200);
  expect(calls.map(({ headers }) => headers.authorization)).toEqual(['Bearer theirs', 'Bearer theirs']);
  expect(JSON.stringify([calls.map(({ headers }) => headers), records])).not.toMatch(/ours|Hi/);
});

test("without a key for the upstream, the client's is still not sent", async () => {
  const { post, calls } = await inFrontOf(fine);
  await post(CHAT, { headers: { ...JSON_TYPE, authorization: 'Bearer mine' } });
  expect(calls[0].headers.authorization).toBeUndefined();
});

test('only the three routes are forwarded, and without their query', async () => {
  const { post, calls, records } = await inFrontOf(fine);
  for (const path of ['embeddings', 'models/secret', '../slots', 'completions%2f..%2fx', '%']) {
    expect(await post(CHAT, { path })).toMatchObject(refusal(404, { code: 'unknown_route' }));
  }
  expect(records.map(({ route }) => route)).toEqual(Array(5).fill(null));
  await post(CHAT, { path: 'chat/completions?key=1' });
  expect(calls.map(({ path }) => path)).toEqual(['/v1/chat/completions']);
  expect((await post('', { path: 'models', method: 'GET' })).body.data[0].id).toBe('m');
});

test.each([
  '',
  '{"messages": [',
  '[]',
  'null',
  Buffer.from([0x7b, 0x22, 0xff, 0x22, 0x3a, 0x31, 0x7d]),
  `{"a":${'['.repeat(9000)}${']'.repeat(9000)}}`,
])('bad JSON %$ gets 400', async (body) => {
  const { post } = await inFrontOf(fine);
  expect(await post(body)).toMatchObject(refusal(400, { code: 'invalid_json', type: 'invalid_request_error' }));
});

test('a large body is refused before it has all come, whether or not it states its length', async () => {
  const { open, post } = await inFrontOf(fine, { maxBodyBytes: 100 });
  for (const [length, sent] of [
    [{ 'content-length': 101 }, '{'],
    [{}, ' '.repeat(101)],
  ]) {
    const { outgoing, response } = open('completions', { headers: { ...JSON_TYPE, ...length } });
    outgoing.write(sent);
    expect(await readReply(await response)).toMatchObject(refusal(413, { code: 'body_too_large' }));
    outgoing.destroy();
  }
  expect((await post('{}'.padEnd(100))).status).toBe(200);
});

test('n has its limit, also in passing through', async () => {
  const { post } = await inFrontOf(fine, { maxN: 4 });
  for (const fields of [{ n: 5 }, { n: '5' }, { best_of: 5 }, { n: 5, race: { k: 1 } }]) {
    expect(await post({ ...CHAT, ...fields })).toMatchObject(refusal(400, { code: 'n_too_large' }));
  }
  expect((await post({ ...CHAT, n: 4 })).status).toBe(200);
});

test('a request beyond the limit gets 429, until another hangs up', async () => {
  const { post, start, calls } = await inFrontOf(({ index }) => index > 0 && fine(), { maxConcurrent: 1 });
  const { outgoing } = start(CHAT);
  await until(() => expect(calls).toHaveLength(1));
  expect(await post(CHAT)).toMatchObject({
    ...refusal(429, { type: 'rate_limit_error' }),
    headers: { 'retry-after': '1' },
  });
  outgoing.destroy();
  await until(() => expect(calls[0].isCancelled).toBe(true));
  expect((await post(CHAT)).status).toBe(200);
});

test.each([
  [{ upstream: undefined }, '`upstream` must be'],
  [{ upstream: 'http://me:hunter2@127.0.0.1' }, 'without a user or password'],
  [{ host: '0.0.0.0' }, 'needs `apiKey`'],
  [{ host: '::' }, 'needs `apiKey`'],
  [{ apiKey: '' }, '`apiKey` must be'],
  [{ upstreamKey: 'hunter2\n' }, '`upstreamKey` must be'],
  [{ judge: () => 1, judgeModel: 'm' }, 'either'],
  [{ rubric: 'Be brief.' }, 'only to `judgeModel`'],
  [{ upstream: 'http://localhost:8400', port: 8400 }, 'this server itself'],
])('it does not start with %j', async (options, message) => {
  const error = await serve({ upstream: 'http://127.0.0.1:1', port: 0, ...options }).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: 'INVALID_OPTION', message: expect.stringContaining(message) });
  expect(error.message).not.toContain('hunter2');
});

test('it listens on 127.0.0.1, and says when its port is taken', async () => {
  const { url, upstream } = await inFrontOf(fine);
  expect(new URL(url).hostname).toBe('127.0.0.1');
  await expect(serve({ upstream, port: Number(new URL(url).port) })).rejects.toThrow(/is taken/);
});
