import fc from 'fast-check';
import { expect, test } from 'vitest';
import { denseGate, fromReward, generate, randomGate, rollout, stream } from '../../src/index.js';
import { scriptedModel, toyModel } from '../support.js';

const spelling = (pieces) => scriptedModel([...pieces, ''], [...pieces.keys(), pieces.length], { eos: pieces.length });
const short = fc.string({ unit: fc.constantFrom(...'ab\n'), minLength: 1, maxLength: 3 });

test('a stream gives the text before the first stop sequence, however tokens split it', async () => {
  const values = fc.constantFrom(
    undefined,
    fromReward((texts) => texts.map(() => 0)),
  );
  const property = async (pieces, stop, value) => {
    const written = pieces.map((_, i) => pieces.slice(0, i + 1).join(''));
    const stopped = written.find((text) => stop.some((sequence) => text.includes(sequence)));
    const expected = stopped?.split(new RegExp(stop.join('|')))[0] ?? written.at(-1);
    const run = stream(spelling(pieces), '', { stop, value });
    let text = '';
    for await (const step of run) {
      text += step.text;
      expect(run.result.text).toBe(text);
    }
    expect([text, run.result.finishReason]).toEqual([expected, stopped === undefined ? 'eos' : 'stop']);
  };
  const lists = [12, 2].map((maxLength) => fc.array(short, { minLength: 1, maxLength }));
  await fc.assert(fc.asyncProperty(...lists, values, property));
});

test('only what may start a stop sequence is held back, and the token limit lets it out', async () => {
  const pieces = ['one', ' E', 'N', 'TER', ' two', ' EN'];
  let decoded = 0;
  const value = ({ tokens }) => {
    decoded = tokens.length + 1;
    return [0];
  };
  const given = [];
  for await (const { text } of stream(spelling(pieces), '', { stop: 'END', value, maxTokens: 6 }))
    given.push([text, decoded]);
  expect(given).toEqual([1, 4, 4, 4, 5, 6].map((count, i) => [pieces[i], count]));
});

test('no value sees the text past a stop sequence', async () => {
  const model = spelling(['fine', '. bad', ' worse']);
  const reward = (texts) => texts.map((text) => (/bad|worse|\./.test(text) ? -Infinity : 0));
  for (const value of [fromReward(reward), rollout(model, reward)]) {
    for (const gate of [denseGate(), randomGate(0)]) {
      expect((await generate(model, '', { value, gate, stop: '.' })).text).toBe('fine');
    }
  }
  const seen = [];
  const noting = (texts) => texts.map((text) => seen.push(text));
  await generate(model, '', { value: rollout(model, noting), gate: denseGate(), stop: '.' });
  expect(seen).toEqual(['fine', 'fine']);
});

test('an empty response gets a warning that names its cause', async () => {
  const warningsOf = async (model, options) => (await generate(model, 'Hi', options)).warnings.join();
  expect(await warningsOf(spelling(['\n']))).toMatch(/is empty\. The model ended it at once.*messages/);
  expect(await warningsOf(spelling(['a']), { stop: 'a' })).toMatch(/is empty.*`stop`/);
  const value = fromReward((texts) => texts.map((text) => -50 * text.length));
  const talkative = toyModel(['a', ''], () => [3, 0], { eos: 1 });
  expect(await warningsOf(talkative, { value, gate: denseGate() })).toMatch(/is empty\. Steering ended it/);
  expect(await warningsOf(spelling(['a']))).toBe('');
});

test('a repetition penalty breaks a loop, forgets after 64 tokens, and is no divergence', async () => {
  const model = toyModel([...'ab'], () => [1, 0]);
  const { text, kl } = await generate(model, 'aaaa', { temperature: 0, repetitionPenalty: 0.4, maxTokens: 6 });
  expect([text, kl]).toEqual(['aaabab', 0]);
  const faint = await generate(model, '', { temperature: 0, repetitionPenalty: 1 / 65, maxTokens: 100 });
  expect(faint.text).toBe('a'.repeat(100));
});
