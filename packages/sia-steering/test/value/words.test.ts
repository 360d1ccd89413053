import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countWord, denseGate, generate, randomGate, wordValue } from '../../src/index.js';
import { failure, toyModel } from '../support.js';

/** `rules` maps the last piece to the logits of those that may follow. All others are far less likely. */
function bigrams(pieces, rules) {
  const logitsAfter = (_, tokens) => pieces.map((piece) => rules[pieces[tokens.at(-1)] ?? 'start']?.[piece] ?? -40);
  return toyModel(pieces, logitsAfter, { eos: pieces.indexOf('END') });
}
const greedy = async (model, words, options) =>
  (await generate(model, '', { value: wordValue(words), gate: denseGate(), temperature: 0, ...options })).text;

test.each([
  ['Cats, a CAT and _cat_; no category or bobcat', 'cat', 3],
  ['París, PARIS, Ｐａｒｉｓ, Pa\u200bris, comparison', 'paris', 4],
  ['New\n  York or new york', 'New York', 2],
  ['boxes, cares', 'box', 1],
  ['boxes, cares', 'car', 0],
  ['cherries, a cherry', 'cherry', 2],
  ['tomatoes and pianos', 'tomato', 1],
  ['ice-creams, ice cream', 'ice cream', 2],
  ['well known', 'well-known', 1],
  ['a is as', 'a', 1],
  ['STRASSE', 'Straße', 1],
  ['C++ and Cxx', 'c++', 1],
  ['我喜欢猫和狗', '猫', 1],
  ['don’t', "don't", 1],
])('%j has %j %i times', (text, word, count) => {
  expect(countWord(text, word)).toBe(count);
});

test('an avoided word never appears, in any case or tokens, under any gate, however sure the model is', async () => {
  const pieces = [' ', 'c', 'C', 'a', 'A', 't', 'T', 'at', ' ca', ' Cat', 'cat', 's', '.'];
  const logits = fc.array(fc.integer({ min: -30, max: 30 }), { minLength: 13, maxLength: 13 });
  const property = async (base, rate, temperature, looksAhead, seed) => {
    const model = toyModel(pieces, (_, tokens) => base.map((_, i) => base[(i + 5 * tokens.length) % 13]));
    const value = wordValue({ avoid: ['cat'], model: looksAhead ? model : undefined });
    const options = { value, gate: randomGate(rate), temperature, seed, topK: 13, maxTokens: 14 };
    expect((await generate(model, '', options)).text).not.toMatch(/\bcats?\b/i);
    expect(model.open).toBe(0);
  };
  const [rates, temperatures] = [fc.constantFrom(0, 0.5, 1), fc.constantFrom(0, 1)];
  await fc.assert(fc.asyncProperty(logits, rates, temperatures, fc.boolean(), fc.nat(), property), { numRuns: 60 });
});

test('an avoided word is not glued to the one before, nor misspelt, and one that contains it is allowed', async () => {
  const pieces = ['of', ' Paris', 'Paris', 'Par', 'is', ' par', ' comparison', 'END'];
  const after = { ' Paris': 9, Paris: 8, ' par': 4, ' comparison': 0 };
  const rules = { start: { of: 0 }, of: after, Par: { is: 9, END: 0 }, ' comparison': { END: 0 } };
  const model = bigrams(pieces, rules);
  expect(await greedy(model, { avoid: ['paris'] })).toBe('of comparison');
  after.Par = 7;
  expect(await greedy(model, { avoid: ['paris'], model })).toBe('ofPar');
});

test.each([
  ['apples', ' apple', false],
  ['Cherries', ' cherry', false],
  ['cherry', ' cherries', false],
  ['boxes', ' box', false],
  ['cookies', ' cookie', false],
  ['New York', ' New-York', false],
  ['news', ' new', true],
  ['cares', ' car', true],
  ['its', ' it', true],
])('with %j avoided, may %j be written? %s', async (word, piece, isAllowed) => {
  const model = bigrams([piece, ' fig', 'END'], { start: { [piece]: 9, ' fig': 0 } });
  expect(await greedy(model, { avoid: [word] }, { maxTokens: 1 })).toBe(isAllowed ? piece : ' fig');
});

test('a word that the model never wants is no reason to raise the weight', async () => {
  const value = wordValue({ avoid: ['red'] });
  const run = await generate(bigrams([' la'], {}), '', { value, gate: denseGate(), maxTokens: 9 });
  expect([run.steps.length, run.kl, run.warnings]).toEqual([9, 0, []]);
});

test('looking ahead turns away at the first token of an avoided word, and only if it leads there', async () => {
  const pieces = [' E', 'iff', 'el', 'le', 'ast', ' Pisa', 'END'];
  const ends = { el: { END: 0 }, le: { END: 0 }, ast: { END: 0 }, ' Pisa': { END: 0 } };
  const tower = (next) =>
    bigrams(pieces, { start: { ' E': 3, ' Pisa': 0 }, ' E': { [next]: 0 }, iff: { el: 9, le: 0 }, ...ends });
  expect(await greedy(tower('iff'), { avoid: ['Eiffel'] })).toBe(' Eiffle');
  expect(await greedy(tower('iff'), { avoid: ['Eiffel'], model: tower('iff') })).toBe(' Pisa');
  expect(await greedy(tower('ast'), { avoid: ['Eiffel'], model: tower('ast') })).toBe(' East');
});

test('a favoured word of several tokens comes in whole, once, and keeps a short answer going', async () => {
  const next = { ' so': 0, ' kang': -7, END: 1 };
  const model = bigrams([' so', ' kang', 'aroo', 'END'], {
    start: next,
    ' so': next,
    ' kang': { aroo: 0 },
    aroo: next,
  });
  expect(await greedy(model, { favor: ['kangaroo'], model })).toMatch(/^( so)+ kangaroo$/);
});

test('a favoured word is not drawn out into another, to be favoured again', async () => {
  const next = { ' ocean': -2, END: 0 };
  const model = bigrams([' ocean', 'ic', 'END'], { start: next, ' ocean': { ic: 2, END: 0 }, ic: next });
  expect(await greedy(model, { favor: ['ocean'] })).toBe(' ocean');
});

test('a favoured word is proposed until it is used', () => {
  const { propose } = wordValue({ favor: ['ice cream'] });
  expect(['', 'I like', 'I like ice', 'Ice cream is'].map(propose)).toEqual([
    ['ice cream', 'Ice cream'],
    [' ice cream', ' Ice cream'],
    [' cream', ' ice cream', ' Ice cream'],
    [],
  ]);
});

test.each([
  [{}, 'at least one word'],
  [{ avoid: [' '] }, '`avoid` must be'],
  [{ favor: 'sea' }, '`favor` must be'],
  [{ favor: ['red Sea'], avoid: ['sea'] }, 'which `avoid` forbids'],
])('%j is refused', (options, message) => {
  expect(() => wordValue(options)).toThrow(failure('INVALID_OPTION', message));
});
