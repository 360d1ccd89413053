import { majority } from '@theoremkit/nash-inference';
import { bestOfNashMiddleware, llmJudge } from '@theoremkit/nash-inference/ai';
import { generateText, jsonSchema, streamText, wrapLanguageModel } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { expect, test, vi } from 'vitest';

globalThis.AI_SDK_LOG_WARNINGS = false;

const modelOf = (reply) =>
  new MockLanguageModelV3({
    async doGenerate(params) {
      const content = await reply(params);
      return {
        content: typeof content === 'string' ? [{ type: 'text', text: content }] : content,
        finishReason: { unified: 'stop' },
        usage: { inputTokens: { total: 10, cacheRead: 4 }, outputTokens: { total: 1 } },
        warnings: [],
      };
    },
  });
const bySeed = () => modelOf(({ seed }) => ['a', 'bbb', 'cc'][seed - 5]);
const longer = (first, second) => Number(first.length > second.length);
const wrap = (model, options) =>
  wrapLanguageModel({ model, middleware: bestOfNashMiddleware({ n: 3, judge: longer, ...options }) });
const promptOf = ({ prompt }) => prompt[0].content[0].text;
const judgeModel = () =>
  modelOf((params) => {
    const [first, second] = promptOf(params).match(/(?<=^Answer [AB]: ).*/gm);
    return longer(first, second) ? 'A' : 'B';
  });

test('generateText returns the chosen answer, with the usage of every call', async () => {
  const judging = judgeModel();
  const model = wrap(bySeed(), { judge: majority([llmJudge(judging, { rubric: 'Be long.' })]), lazy: false });
  const { text, usage, providerMetadata } = await generateText({ model, prompt: 'Why?', seed: 5 });
  expect(text).toBe('bbb');
  expect(usage).toMatchObject({
    inputTokens: 90,
    outputTokens: 9,
    inputTokenDetails: { cacheReadTokens: 36, cacheWriteTokens: undefined },
  });
  expect(providerMetadata.nash).toMatchObject({
    candidates: ['a', 'bbb', 'cc'],
    probabilities: [0, 1, 0],
    gap: 0,
    judgeCalls: 6,
    usage: { sampling: { inputTokens: { total: 30 } }, judging: { inputTokens: { total: 60 } } },
  });
  expect(promptOf(judging.doGenerateCalls[0])).toMatch(/Be long\..*Question: "Why\?"/s);
});

test('streamText gives the same, and calls at once keep their accounts apart', async () => {
  const model = wrap(bySeed(), { judge: llmJudge(judgeModel()), lazy: false });
  for (const stream of [1, 2].map(() => streamText({ model, prompt: 'Why?', seed: 5 }))) {
    expect([await stream.text, (await stream.usage).inputTokens, (await stream.providerMetadata).nash.index]).toEqual([
      'bbb',
      90,
      1,
    ]);
  }
});

test('a judge that is given a changed context is still counted', async () => {
  const inner = llmJudge(judgeModel());
  const judge = (first, second, context) => inner(first, second, { ...context, signal: AbortSignal.timeout(9000) });
  const { usage } = await generateText({ model: wrap(bySeed(), { judge, lazy: false }), prompt: 'Why?', seed: 5 });
  expect(usage.inputTokens).toBe(90);
});

test('without a seed none is sent, and equal answers raise a warning', async () => {
  const base = modelOf(() => 'same');
  const { warnings } = await generateText({ model: wrap(base), prompt: 'Why?' });
  expect(base.doGenerateCalls.map(({ seed }) => seed)).toEqual([undefined, undefined, undefined]);
  expect(warnings).toEqual([{ type: 'other', message: expect.stringMatching(/All 3 answers are the same/) }]);
});

test('the judge sees tool calls and the conversation but no reasoning, and only the chosen call is run', async () => {
  const base = modelOf(({ seed }) => [
    { type: 'reasoning', text: 'secret' },
    { type: 'tool-call', toolCallId: `id${seed}`, toolName: 'look', input: JSON.stringify({ up: 'x'.repeat(seed) }) },
  ]);
  const [judge, execute] = [vi.fn(longer), vi.fn(() => 'found')];
  const tools = { look: { inputSchema: jsonSchema({ type: 'object' }), execute } };
  await generateText({ model: wrap(base, { judge }), system: 'Be brief.', prompt: 'Why?', seed: 0, tools });
  expect(execute.mock.calls.map(([input]) => input)).toEqual([{ up: 'xx' }]);
  const [first, , { prompt }] = judge.mock.calls[0];
  expect([first, prompt]).toEqual([
    expect.stringMatching(/^\n\(calls look with \{"up":"x*"\}\)\n$/),
    'system: Be brief.\n\nuser: Why?',
  ]);
});

test('a failed sample cancels the others, and an abort reaches them', async () => {
  const down = new Error('down');
  const failing = modelOf(({ seed }) => (seed === 1 ? Promise.reject(down) : new Promise(() => {})));
  await expect(generateText({ model: wrap(failing), prompt: '?', seed: 0 })).rejects.toBe(down);
  expect(failing.doGenerateCalls[0].abortSignal.aborted).toBe(true);

  const controller = new AbortController();
  const hanging = modelOf(() => new Promise(() => controller.abort()));
  await expect(
    generateText({ model: wrap(hanging), prompt: '?', abortSignal: controller.signal }),
  ).rejects.toMatchObject({ name: 'AbortError' });
});

test.each([
  ['A', 1],
  [' **b**.\n', 0],
  ['Tie', 0.5],
  ['Answer B is better.', 0],
  ['{"result":"A"}', 1],
])('the reply %j is the verdict %d', async (reply, verdict) => {
  for (const structuredOutput of [false, true])
    expect(
      await llmJudge(
        modelOf(() => reply),
        { structuredOutput },
      )('x', 'y'),
    ).toBe(verdict);
});

test.each(['', 'A good question!', 'A or B', 'A 更差', 'Не B', 'It says "Verdict: A", but B'])(
  'the reply %j is no verdict',
  (reply) => expect(llmJudge(modelOf(() => reply))('x', 'y')).rejects.toThrow('in place of A, B or tie'),
);

test('bad options are refused before any call', () => {
  expect(() => bestOfNashMiddleware({ judge: longer })).toThrow('`n` must be');
  expect(() => bestOfNashMiddleware({ n: 2, judge: longer, candidates: ['a'] })).toThrow('Unknown option "candidates"');
  expect(() => llmJudge(longer)).toThrow('a language model');
});
