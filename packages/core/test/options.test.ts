import { expect, test } from 'vitest';
import { checkOptions, isList, isRecord, rule } from '../src/options.js';
import { expectRefusal } from './support/refusal.js';

const RULES = { maxDepth: rule.integer(0, 20), seed: rule.seed };

test('good options pass, and undefined counts as not given', () => {
  expect(() => checkOptions({ maxDepth: 3, seed: undefined, other: undefined }, RULES)).not.toThrow();
});

test.each([
  [{ maxdepht: 3 }, 'Unknown option "maxdepht". Did you mean `maxDepth`?'],
  [{ constructor: 3 }, 'Unknown option "constructor". The options are maxDepth, seed.'],
  [{ maxDepth: '3' }, '`maxDepth` must be a whole number from 0 to 20, got "3".'],
  [{ seed: null }, '`seed` must be a whole number, got null.'],
  [null, 'The options must be an object, got null.'],
  [[], 'The options must be an object, got an array.'],
])('%j is refused', (options, message) => expectRefusal(() => checkOptions(options, RULES), 'INVALID_OPTION', message));

test.each([
  ['a whole number from 1 to 3', rule.integer(1, 3), [1, 3], [0, 4, 1.5, '2', NaN]],
  ['a number of at least 0', rule.number(0), [0, 0.5], [-1e-9, Infinity, NaN, null]],
  ['"a" or 1', rule.oneOf('a', 1), ['a', 1], ['1', 'A']],
  ['true or false or text', rule.either(rule.boolean, rule.text), [false, ''], [0, null]],
  ['an array of strings', rule.texts, [[], ['a']], ['a', ['a', 1]]],
  ['a column name or an array of values', rule.column, ['a', [1], new Int8Array(1)], [1, { length: 1 }]],
  ['a function', rule.callback, [() => 1], [{}]],
  ['a whole number', rule.seed, [-1, 2 ** 53 - 1], [0.5, 2 ** 53, 1n]],
])('the rule for %s', (description, { expected, accepts }, good, bad) => {
  expect(expected).toBe(description);
  expect([...good, ...bad].filter((value) => accepts(value))).toEqual(good);
});

test('lists and records are told apart', () => {
  const values = [[], new Float64Array(0), {}, null, 'text'];
  expect(values.map(isList)).toEqual([true, true, false, false, false]);
  expect(values.map(isRecord)).toEqual([false, false, true, false, false]);
});
