import { expect, test } from 'vitest';
import {
  anyGate,
  denseGate,
  entropyGate,
  entropyJumpGate,
  firstTokensGate,
  generate,
  randomGate,
  rateGate,
} from '../../src/index.js';
import { failure, letterModel, likesA, toyModel } from '../support.js';

// Step i has WIDTHS[i] equally likely tokens, and so an entropy of ln WIDTHS[i].
const WIDTHS = [2, 1, 1, 2, 4, 3, 4];
const model = toyModel([...'abcd'], (_, { length }) => Array(WIDTHS[length]).fill(0));

test.each([
  ['the default', {}, '....+++'],
  ['entropy, which includes its threshold', { gate: entropyGate(0) }, '+++++++'],
  ['entropy', { gate: entropyGate(1.2) }, '....+.+'],
  ['dense', { gate: denseGate() }, '+++++++'],
  ['first tokens', { gate: firstTokensGate(2) }, '++.....'],
  ['entropy jump', { gate: entropyJumpGate(0.5) }, '...++..'],
  ['entropy jump, which includes its threshold', { gate: entropyJumpGate(Math.LN2) }, '...++..'],
  ['any of two', { gate: anyGate(firstTokensGate(1), entropyGate(1.2)) }, '+...+.+'],
  ['a budget', { gate: entropyGate(0.5), maxJunctions: 3 }, '+..++..'],
  ['no budget at all', { gate: denseGate(), maxJunctions: 0 }, '.......'],
])('%s', async (_, options, expected) => {
  const { steps } = await generate(model, '', { value: likesA, maxTokens: WIDTHS.length, ...options });
  expect(steps.map(({ steered }) => (steered ? '+' : '.')).join('')).toBe(expected);
});

test('the random gate holds its rate, and leaves the sampling numbers alone', async () => {
  const plain = await generate(letterModel(), '', { maxTokens: 600 });
  const gated = await generate(letterModel(), '', { maxTokens: 600, value: likesA, weight: 0, gate: randomGate(0.2) });
  expect(gated.text).toBe(plain.text);
  expect(Math.abs(gated.junctionRate - 0.2)).toBeLessThan(0.05); // three standard errors
});

test('the random gate at a rate of 0 stays shut, even for a draw of 0', () => {
  expect(randomGate(0)({ random: () => 0 })).toBe(false);
});

test('the rate gate finds its rate from a poor threshold, in runs that share it', async () => {
  const options = { maxTokens: 300, value: likesA, gate: rateGate(0.25, { threshold: 0, stepSize: 0.3 }) };
  for (const { junctionRate } of await Promise.all(
    [1, 2].map((seed) => generate(letterModel(), '', { ...options, seed })),
  )) {
    expect(Math.abs(junctionRate - 0.25)).toBeLessThan(0.02);
  }
});

test.each([
  [() => entropyGate({ threshold: 1 }), '`threshold` must be a number of at least 0, got an object'],
  [() => randomGate(20), '`rate` must be a number from 0 to 1'],
  [() => firstTokensGate(1.5), '`count`'],
  [() => entropyJumpGate(), '`threshold`'],
  [() => rateGate(20), '`rate` must be a number from 0 to 1'],
  [() => anyGate(denseGate(), 0.5), '`gate` must be a function'],
  [() => rateGate(0.2, { stepsize: 1 }), 'Did you mean `stepSize`?'],
])('refuses %s', (make, message) => {
  expect(make).toThrow(failure('INVALID_OPTION', message));
});

test('only a gate that returns a function gets the hint about calling it', () => {
  expect(() => anyGate(() => 1)({})).toThrow(/true or false, got 1\.$/);
});
