import { expect, test } from 'vitest';
import { steeringStepsToText } from '../../src/index.js';

/** A text that starts with + was made likelier, and one with ? is another junction. */
async function chunksOf(texts, options) {
  const steps = texts.map((text) => ({
    token: 0,
    text: text.replace(/^[+?]/, ''),
    steered: /^[+?]/.test(text),
    candidates: [{ token: 0, base: 0.5, probability: text[0] === '+' ? 0.9 : 0.5 }],
  }));
  const chunks = [];
  for await (const chunk of steeringStepsToText(steps, options)) chunks.push(chunk);
  return chunks.filter(Boolean);
}

test('marks whole words, in brackets or in colour', async () => {
  const texts = ['A', ' kang', '+aroo', '? hops', '.', '?\n'];
  expect(await chunksOf(texts)).toEqual(['A', ' ⟦kangaroo⟧', ' ‹hops›', '.', '‹↵›\n']);
  expect((await chunksOf(texts, { marks: 'color', liftedOnly: true })).join('')).toBe(
    'A \u001b[1;4;33mkangaroo\u001b[0m hops.\n',
  );
});

test('a script without spaces still streams, and only line breaks and tabs act', async () => {
  expect(await chunksOf(['你', '', '好', '\t\u0007\u202e\r\n'])).toEqual(['你', '好', '\t\\u0007\\u202e\n']);
});
