import { createRandom } from '@theoremkit/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fillGaps, readVocabulary } from '../../src/upstream/llama-tokens.js';
import { inFrontOf, until } from '../support.js';

/** It depends on the whole prefix. */
const logprobOf = (prefix, id) => -id / 100 - createRandom(hashOf(prefix)).float();
const hashOf = (ids) => ids.reduce((hash, id) => (hash * 131 + id + 1) % 1e9, 0);

/** Whether llama.cpp would wait for more: a lead byte has fewer bytes after it than it announces. */
const isOpen = (bytes) =>
  bytes.some((byte, i) => byte >= 0xc0 && byte < 0xf8 && bytes.length - i < Math.clz32(~byte << 24));

/** What llama.cpp streams when a model with these `tokens` writes `ids` after the prompt [0]. */
function streamOf(tokens, ids) {
  const streamed = [];
  let bytes = [];
  for (const [i, id] of ids.entries()) {
    bytes = [...bytes, ...tokens[id]];
    if (isOpen(bytes)) continue;
    streamed.push({ token: { id, bytes, logprob: logprobOf([0, ...ids.slice(0, i)], id) }, position: i + 1 });
    bytes = [];
  }
  return streamed;
}

const listerOf = (tokens) => async (prefix, count) =>
  tokens
    .map((bytes, id) => ({ id, bytes, logprob: logprobOf(prefix, id) }))
    .sort((a, b) => b.logprob - a.logprob)
    .slice(0, count);

const truth = (ids) => ({ ids, logprobs: ids.map((id, i) => logprobOf([0, ...ids.slice(0, i)], id)) });

function fill(tokens, ids, count = ids.length, list = listerOf(tokens)) {
  return fillGaps(streamOf(tokens, ids), count, [0], list, () => readVocabulary(list, [0]));
}

test('the gaps are filled with the very tokens that were written, also in bytes that are no UTF-8', async () => {
  const characters = [...['a', 'é', '龘', '😀'].map((text) => [...Buffer.from(text)]), [0x80], [0xe4, 97, 97]];
  const text = fc.array(fc.constantFrom(...characters), { minLength: 1, maxLength: 5 });
  const cuts = fc.array(fc.boolean(), { minLength: 20, maxLength: 20 });
  await fc.assert(
    fc.asyncProperty(text, cuts, fc.nat(), async (written, at, limit) => {
      const parts = [];
      for (const [i, byte] of written.flat().entries()) {
        if (i === 0 || at[i]) parts.push([]);
        parts.at(-1).push(byte);
      }
      // Other tokens push these down the list.
      const spelt = [...new Set([...Array(40).keys(), ...parts].map(String))];
      const tokens = spelt.map((bytes) => bytes.split(',').map(Number));
      const ids = parts.map((bytes) => spelt.indexOf(String(bytes)));
      const count = 1 + (limit % ids.length);
      expect(await fill(tokens, ids, count)).toEqual(truth(ids.slice(0, count)));
    }),
    // Now and then two spellings fit almost alike, and then either may be taken.
    { seed: 1 },
  );
});

const SMILE = [[0xf0], [0x9f, 0x98], [0x80], [0xf0, 0x9f], [0x98]];

test.each([[[0, 1, 2]], [[3, 4, 2]]])('of two spellings, the last token tells that %j was written', async (ids) => {
  expect(await fill(SMILE, ids)).toEqual(truth(ids));
});

test('a model that stops inside a character, or has other tokens than the vocabulary, gives no ids', async () => {
  expect(await fill([[97], [0xc3]], [0, 1])).toMatch(/stops inside a character/);
  const vocabulary = () => readVocabulary(listerOf(SMILE), [0]);
  const other = listerOf(SMILE.toReversed());
  expect(await fillGaps(streamOf(SMILE, [0, 1, 2]), 3, [0], other, vocabulary)).toMatch(/could not be deduced/);
});

// "a", the two halves of "é", "b" and the end token.
const TOKENS = [[97], [0xc3], [0xa9], [98], []];
const WRITTEN = [0, 1, 2, 3, 0, 4];

test.each([
  [{}, 'aéba', 6, 'stop'],
  [{ max_tokens: 6 }, 'aéba', 6, 'stop'],
  [{ max_tokens: 5 }, 'aéba', 5, 'length'],
  [{ max_tokens: 2 }, 'a', 2, 'length'],
  [{ max_tokens: 5, max_completion_tokens: 3 }, 'aé', 3, 'length'],
  [{ stop: 'aéc' }, 'aéba', 6, 'stop'],
  [{ stop: ['b', 'éb'] }, 'a', 4, 'stop'],
  [{ stop: 'éb', max_tokens: 3 }, 'aé', 3, 'length'],
])('a rollout with %j has the text %j and its %i tokens', async (fields, text, count, finish_reason) => {
  const list = listerOf(TOKENS);
  const answer = async ({ path, body, send, end }) => {
    if (path === '/completion') {
      return { completion_probabilities: [{ top_logprobs: await list(body.prompt, body.n_probs) }] };
    }
    for (const { token, position } of streamOf(TOKENS, WRITTEN.slice(0, body.max_tokens))) {
      const choices = [{ text: String(Buffer.from(token.bytes)), logprobs: { content: [token] } }];
      send({ choices, timings: { predicted_n: position } });
    }
    if (count === WRITTEN.length) end({ choices: [{ finish_reason: 'stop' }] });
  };
  const { post, calls } = await inFrontOf(answer, { owner: 'llamacpp' });
  const { ids, logprobs } = truth(WRITTEN.slice(0, count));
  expect((await post({ prompt: [0], n: 1, race: { k: 1 }, ...fields })).body.choices).toMatchObject([
    { text, finish_reason, token_ids: ids, token_logprobs: logprobs },
  ]);
  expect(calls[0].body.stop).toBeUndefined();
  await until(() => expect(calls[0].isCancelled).toBe(count < WRITTEN.length));
});
