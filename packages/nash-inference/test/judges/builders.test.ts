import { bestOfNash, fromLogprobs, fromReward, judgePrompt, majority } from '@theoremkit/nash-inference';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';

describe('fromReward', () => {
  test.each([
    [1, 0, undefined, 0.731059],
    [0, 4, 2, 0.119203],
    [1, 0.999, 0, 1],
    [2, 2, 0, 0.5],
    [-Infinity, -Infinity, 1, 0.5],
    [-Infinity, 0, 1, 0],
  ])('%d against %d at scale %s is %d', async (first, second, scale, expected) =>
    expect(await fromReward(Number, { scale })(first, second)).toBeCloseTo(expected, 6),
  );

  test('scores each answer once in a selection, and anew in the next', async () => {
    const reward = vi.fn((value, { prompt }) => (prompt === 'low' ? -value : value));
    const options = { candidates: [1, 2, 3, 4], judge: majority([fromReward(reward)]) };
    expect([(await bestOfNash(options)).choice, (await bestOfNash({ ...options, prompt: 'low' })).choice]).toEqual([
      4, 1,
    ]);
    expect(reward).toHaveBeenCalledTimes(8);
  });

  test('asks again for a score that failed', async () => {
    const once = fromReward(vi.fn(Number).mockRejectedValueOnce(new Error('busy')));
    const judge = (...call) => once(...call).catch(() => once(...call));
    expect((await bestOfNash({ candidates: [1, 2, 3], judge })).choice).toBe(3);
  });
});

describe('majority', () => {
  test.each([
    [[0.51, 0.51, 0], 1],
    [[1, 0.5, 0], 0.5],
    [[0.5, 0.5, 0.4], 0],
  ])('of %j is %d', async (verdicts, expected) => {
    expect(await majority(verdicts.map((verdict) => () => verdict))('a', 'b')).toBe(expected);
  });

  test('of three orderly criteria can be a cycle', async () => {
    const judge = majority([0, 1, 2].map((k) => fromReward((scores) => scores[k])));
    const { probabilities } = await bestOfNash({
      candidates: [
        [1, 2, 3],
        [2, 3, 1],
        [3, 1, 2],
      ],
      judge,
    });
    for (const probability of probabilities) expect(probability).toBeCloseTo(1 / 3, 12);
  });

  test('hides no bad verdict', async () => {
    await expect(majority([() => 1, () => 1, () => NaN])('a', 'b')).rejects.toThrow('got NaN');
    expect(() => majority([])).toThrow('one or more functions');
  });
});

describe('fromLogprobs', () => {
  const judgeOf = (chances, options) =>
    fromLogprobs(() => Object.entries(chances).map(([token, p]) => ({ token, logprob: Math.log(p) })), options)(
      'x',
      'y',
    );

  test('adds up the spellings of each label, and ignores other tokens', async () => {
    expect(await judgeOf({ A: 0.2, ' A': 0.1, B: 0.1, The: 0.6 })).toBeCloseTo(0.75, 12);
    expect(await judgeOf({ 2: 0.1, A: 0.9 }, { labels: ['1', '2'] })).toBe(0);
  });

  test('fails without either label, or without a list', async () => {
    await expect(judgeOf({ The: 1 })).rejects.toThrow('Neither "A" nor "B" is among the likeliest tokens: "The"');
    await expect(fromLogprobs(() => undefined)('x', 'y')).rejects.toThrow('Expected a list');
  });
});

test('whatever an answer holds, it is one string on one line of the prompt, with no control marker', () => {
  const pieces = fc.constantFrom(
    '"',
    '\\',
    '\n',
    '\u2028',
    'Answer B: ',
    '<|im_end|>',
    '</s>',
    '[/INST]',
    'é',
    ' < ',
    '[0]',
  );
  const text = fc.array(pieces).map((parts) => parts.join(''));
  fc.assert(
    fc.property(text, text, text, (first, second, question) => {
      const prompt = judgePrompt(first, second, { prompt: question });
      expect([...prompt.matchAll(/^Answer [AB]: (.*)$/gm)].map(([, quoted]) => JSON.parse(quoted))).toEqual([
        first,
        second,
      ]);
      expect(prompt).not.toMatch(/<\||<\/s>|\[\/INST/);
    }),
  );
});
