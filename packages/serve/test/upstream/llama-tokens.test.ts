import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fillGaps, onlySpelling, readVocabulary } from '../../src/upstream/llama-tokens.js';

const isWhole = (bytes) => !Buffer.from(bytes).toString().includes('\uFFFD');
const logprobOf = (prefix, id) => -(prefix.length + id / 1000);

/** A model with these tokens, whose log-probability of a token shows the place at which it was asked. */
function modelOf(tokens) {
  const list = async (prefix, count) =>
    tokens.map((bytes, id) => ({ id, bytes, logprob: logprobOf(prefix, id) })).slice(0, count);
  /** What llama.cpp streams of `ids`. */
  function stream(ids) {
    const [content, positions] = [[], []];
    let held = [];
    for (const [i, id] of ids.entries()) {
      held = [...held, ...tokens[id]];
      if (!isWhole(held)) continue;
      content.push({ id, token: Buffer.from(held).toString(), logprob: logprobOf([0, ...ids.slice(0, i)], id) });
      positions.push(i + 1);
      held = [];
    }
    return { rawLogprobs: { content }, positions, tokens: ids.length };
  }
  return { stream, fill: (sample) => fillGaps(sample, [0], list, () => readVocabulary(list, [0])) };
}

test('the gaps are filled with the very tokens that were written, or not at all', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'é', '龘', '😀'), minLength: 1, maxLength: 5 });
  const cuts = fc.array(fc.boolean(), { minLength: 20, maxLength: 20 });
  const outcomes = { filled: 0, refused: 0 };
  await fc.assert(
    fc.asyncProperty(text, cuts, cuts, async (written, own, other) => {
      const split = (at) => {
        const parts = [];
        for (const [i, byte] of Buffer.from(written).entries()) {
          if (i === 0 || at[i]) parts.push([]);
          parts.at(-1).push(byte);
        }
        return parts;
      };
      // The vocabulary has a second way to write the text, and tokens that push the others down the list.
      const spelt = [...new Set([...Array(40).keys(), ...split(own), ...split(other)].map(String))];
      const ids = split(own).map((bytes) => spelt.indexOf(String(bytes)));
      const { stream, fill } = modelOf(spelt.map((bytes) => bytes.split(',').map(Number)));
      const filled = await fill(stream(ids));
      outcomes[typeof filled === 'string' ? 'refused' : 'filled']++;
      if (typeof filled === 'string') return;
      expect(filled).toEqual({ ids, logprobs: ids.map((id, i) => logprobOf([0, ...ids.slice(0, i)], id)) });
    }),
  );
  expect(outcomes.filled).toBeGreaterThan(4 * outcomes.refused);
});

test('two spellings with the same count and last token are not guessed between', () => {
  const pieces = ['\xf0', '\x9f\x98', '\x80', '\xf0\x9f', '\x98'].map((bytes, id) => [bytes, [id]]);
  expect(onlySpelling('😀', 2, 2, new Map(pieces.slice(0, 3))).map(({ id }) => id)).toEqual([0, 1]);
  expect(onlySpelling('😀', 2, 2, new Map(pieces))).toBeNull();
});

test('an answer that ends inside a character has no ids', async () => {
  const { stream, fill } = modelOf([[97], [0xc3]]);
  expect(await fill(stream([0, 1]))).toMatch(/cut off inside a character/);
});
