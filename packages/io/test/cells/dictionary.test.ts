import { fc, it } from '@fast-check/vitest';
import { expect, test } from 'vitest';
import { Dictionary } from '../../src/cells/dictionary.js';

const texts = fc.array(fc.string({ unit: fc.constantFrom('a', 'b', 'é', '😀'), maxLength: 4 }), {
  maxLength: 200,
  size: 'max',
});

it.prop([texts])('codes count distinct texts in order of first appearance', (words) => {
  const dictionary = new Dictionary();
  const distinct = [...new Set(words)];
  expect(words.map((word) => dictionary.codeOf(word))).toEqual(words.map((word) => distinct.indexOf(word)));
  expect(distinct.map((_, code) => Buffer.from(dictionary.bytesAt(code)).toString())).toEqual(distinct);
});

test('texts with the same hash stay apart', () => {
  const dictionary = new Dictionary();
  expect(['declinate', 'macallums', 'costarring', 'liquid'].map((word) => dictionary.codeOf(word))).toEqual([
    0, 1, 2, 3,
  ]);
});
