import { checkOptions, postJson, SERVER_RULES } from '@theoremkit/core/internal';
import { expect, test, vi } from 'vitest';

const baseURL = 'https://models.example/v1/?key=secret';

test("posts JSON under the base address, with the key and the caller's headers", async () => {
  const fetch = vi.fn(async () => new Response('ok'));
  const response = await postJson({ baseURL, apiKey: 'k', headers: { 'X-Team': 'a' }, fetch }, 'completions', { n: 1 });
  const [url, { body, headers }] = fetch.mock.calls[0];
  expect([await response.text(), url, body]).toEqual([
    'ok',
    'https://models.example/v1/completions?key=secret',
    '{"n":1}',
  ]);
  expect(Object.fromEntries(headers)).toEqual({
    authorization: 'Bearer k',
    'content-type': 'application/json',
    'x-team': 'a',
  });
});

test.each([
  ['{"error":{"message":"Too long."}}', ': Too long.'],
  ['{"message":"Too long."}', ': Too long.'],
  ['Bad\u001b[2J gateway\n', ': Bad\\u001b[2J gateway'],
  ['', ''],
])("the refusal %j is told in the server's words, without the query", (reply, told) =>
  expect(postJson({ baseURL, fetch: async () => new Response(reply, { status: 400 }) }, 'x', {})).rejects.toMatchObject(
    {
      code: 'SERVER_ERROR',
      message: `https://models.example/v1/x answered 400${told}`,
    },
  ),
);

test('a failed connection names its cause, and an abort stays an abort', async () => {
  const fetch = () => Promise.reject(new TypeError('fetch failed', { cause: { code: 'ECONNREFUSED' } }));
  await expect(postJson({ baseURL, fetch }, 'x', {})).rejects.toThrow(
    'Could not reach https://models.example/v1/x (ECONNREFUSED).',
  );
  await expect(postJson({ baseURL, fetch }, 'x', {}, AbortSignal.abort('stop'))).rejects.toBe('stop');
});

test('an abort while a refusal is read stays an abort', async () => {
  const controller = new AbortController();
  const fetch = async () => {
    controller.abort('stop');
    return new Response('Busy.', { status: 503 });
  };
  await expect(postJson({ baseURL, fetch }, 'x', {}, controller.signal)).rejects.toBe('stop');
});

test.each([
  { apiKey: 'secret\n' },
  { apiKey: 'secret…' },
  { headers: { 'x-key': 'secret\nmore' } },
  { headers: { 'x key': 'secret' } },
  { headers: 'x-key: secret' },
])('%j cannot be sent, and is refused without being shown', (options) => {
  expect(() => checkOptions(options, SERVER_RULES)).toThrow(/^`(apiKey|headers)` must be (?!.*secret)/);
});
