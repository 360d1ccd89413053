import { expect, test } from 'vitest';
import { CHAT, inFrontOf, refusal } from '../support.js';

const RACE = { ...CHAT, n: 4, race: { k: 2 } };
const NASH = { ...CHAT, nash: {} };
const STEER = { ...CHAT, steer: {} };
const image = [{ role: 'user', content: [{ type: 'image_url' }] }];

const SLIPS = [
  [{ ...CHAT, extra_body: { steer: {} } }, 'extra_body', 'Put `steer` beside'],
  [{ ...RACE, nash: {} }, 'nash', 'cannot be combined'],
  [{ ...RACE, race: true }, 'race', 'an object'],
  [{ ...RACE, race: [] }, 'race', 'an object'],
  [{ ...RACE, race: {} }, 'race.k', 'needs a cutoff'],
  [{ ...RACE, race: { k: 5 } }, 'race.k', 'from 1 to 4'],
  [{ ...RACE, race: { k: '2' } }, 'race.k', 'whole number'],
  [{ ...RACE, race: { k: 2, probe: 1 } }, 'race.probe', 'Did you mean `probes`'],
  [{ ...RACE, race: { k: 2, probes: { rate: 2 } } }, 'race.probes', 'at most 1'],
  [{ ...RACE, race: { k: 2, constructor: 1 } }, 'race.constructor', 'Unknown option'],
  [{ ...RACE, race: { k: 2, n: 4 } }, 'race.n', 'beside'],
  [{ ...RACE, race: { deadline_ms: 1, deadlineMs: 1 } }, 'race.deadlineMs', 'twice'],
  [{ ...RACE, seed: 1, race: { k: 2, seed: 1 } }, 'race.seed', 'twice'],
  [{ ...RACE, n: null }, 'n', 'needs `n`'],
  [{ ...RACE, n: 2.5 }, 'n', 'whole number'],
  [{ ...RACE, temperature: 0 }, 'temperature', 'the same'],
  [{ ...RACE, stream: 'yes' }, 'stream', 'true or false'],
  [{ ...RACE, stream_options: { continuous_usage_stats: true } }, 'stream_options.continuous_usage_stats', 'honour'],
  [{ ...RACE, max_tokens: '9' }, 'max_tokens', 'whole number'],
  [{ ...RACE, best_of: 4 }, 'best_of', 'honour'],
  [{ ...RACE, request_id: 'a' }, 'request_id', 'honour'],
  [{ ...RACE, use_beam_search: true }, 'use_beam_search', 'honour'],
  [{ ...RACE, logprobs: true, top_logprobs: 50_000 }, 'top_logprobs', 'to 20'],
  [{ ...NASH, n_probs: 50_000 }, 'n_probs', 'honour'],
  [{ ...RACE, stop: [1] }, 'stop', 'texts'],
  [{ ...RACE, n_predict: 0 }, 'n_predict', 'at least 1'],
  [{ ...RACE, messages: [] }, 'messages', 'one or more'],
  [{ n: 2, race: { k: 1 }, prompt: ['a', 'b'] }, 'prompt', 'one prompt'],
  [{ n: 2, race: { k: 1 }, prompt: 'a', echo: true }, 'echo', 'honour'],
  [{ ...RACE, prompt: 'a' }, 'messages', 'takes `prompt`'],
  [{ ...NASH, n: 1 }, 'n', 'at least 2'],
  [{ ...NASH, nash: { judge: 'http://127.0.0.1:1' } }, 'nash.judge', 'never by a request'],
  [{ ...NASH, nash: { consistent: true, both_orders: false } }, 'nash.consistent', 'both_orders'],
  [{ ...NASH, nash: { lazy: false, time_limit_ms: 5 } }, 'nash.time_limit_ms', 'lazy'],
  [{ nash: {}, prompt: [1, 2] }, 'prompt', 'needs text'],
  [{ ...STEER, steer: { reward: './x.js' } }, 'steer.reward', 'never by a request'],
  [{ ...STEER, steer: { weight: 'high' } }, 'steer.weight', 'a number'],
  [{ ...STEER, n: 2 }, 'n', 'one answer'],
  [{ ...STEER, top_p: 0.9 }, 'top_p', 'honour'],
  [{ ...STEER, logprobs: true }, 'logprobs', 'honour'],
  [{ ...STEER, tools: [{}] }, 'tools', 'honour'],
  [{ ...STEER, frequency_penalty: 1 }, 'frequency_penalty', 'steer.repetition_penalty'],
  [{ ...STEER, grammar: 'root ::= "a"' }, 'grammar', 'honour'],
  [{ ...STEER, max_tokens: 0 }, 'max_tokens', 'at least 1'],
  [{ ...STEER, messages: image }, 'messages[0].content', 'must be text'],
];

test('a slip gets a 400 that names its field, before any call upstream', async () => {
  const { post, calls } = await inFrontOf(() => ({}), { reward: () => [0] });
  for (const [body, param, message] of SLIPS) {
    expect(await post(body), param).toMatchObject(refusal(400, { param, message: expect.stringContaining(message) }));
  }
  expect(calls).toEqual([]);
});

test('nash and steer say which flag they need', async () => {
  const { post, calls } = await inFrontOf(() => ({}));
  expect(await post(NASH)).toMatchObject(refusal(400, { message: expect.stringContaining('--judge-model') }));
  expect(await post(STEER)).toMatchObject(refusal(400, { message: expect.stringContaining('--reward') }));
  expect(calls).toEqual([]);
});
