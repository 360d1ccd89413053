import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  bestOfN,
  denseGate,
  entropyGate,
  firstTokensGate,
  fromReward,
  generate,
  rollout,
  stream,
} from '@theoremkit/sia-steering';
import { llamaCppModel } from '@theoremkit/sia-steering/llama-cpp';
import { completionsModel, llamaServerModel } from '@theoremkit/sia-steering/server';
import { transformersModel } from '@theoremkit/sia-steering/transformers';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { loadLlamaContext } from './models/llama-cpp.js';
import { freePort, startLlamaServer } from './models/llama-server.js';
import { MODELS, prepareModel } from './models/prepare.js';
import { loadSentiment, pipeline } from './models/transformers.js';
import { describeWithProgram, PRETRAINED, ROOT } from './requirements.js';
import { run } from './run.js';
import { runSnippet, snippetsOf, workFolder } from './snippets.js';

const ONNX = PRETRAINED ? 'distilgpt2' : 'random-onnx';
const GGUF = PRETRAINED ? 'smollm2.gguf' : 'random.gguf';
const CONTEXT = 256;
const PROMPT = 'The movie was';
const TOO_LONG = 'one two '.repeat(600);
const GREEDY = { temperature: 0, maxTokens: 16 };
// llama.cpp rounds differently in a batch than token by token, and more so with 8-bit weights.
const GGUF_ROUNDING = PRETRAINED ? 0.06 : 0.01;

const failure = (code, message) => expect.objectContaining({ code, message: expect.stringContaining(message) });
const chances = ({ candidates }) => new Map(candidates.map(({ token, base }) => [token, base]));

function expectSameStep(found, expected, tolerance) {
  for (const [token, chance] of chances(expected)) {
    if (chance > 0.1) expect(Math.abs(chances(found).get(token) - chance)).toBeLessThan(tolerance);
  }
  expect(Math.abs(found.entropy - expected.entropy)).toBeLessThan(3 * tolerance);
}

/** The first step of a new decoder that is given `tokens` all at once, and so has no cache for them. */
async function uncachedStep(model, tokens) {
  const start = async (prompt) => {
    const decoder = await model.start(prompt);
    for (const token of tokens) await decoder.push(token);
    return decoder;
  };
  return (await generate({ ...model, start }, PROMPT, { maxTokens: 1 })).steps[0];
}

let reward = (texts) => texts.map((text) => text.replace(/[^a-z]/gi, '').length);
beforeAll(async () => {
  if (!PRETRAINED) return;
  const sentiment = await loadSentiment({ dtype: 'q8', threads: 1 });
  reward = (texts, { prompt }) => sentiment(texts.map((text) => prompt + text));
});

test.runIf(PRETRAINED)('the 8-bit classifier agrees with the full one on this processor', async () => {
  const texts = [' a delight from start to finish.', ' dull, and far too long.'];
  const full = await (await loadSentiment({ threads: 1 }))(texts.map((text) => PROMPT + text));
  const quick = await reward(texts, { prompt: PROMPT });
  expect(full[0] - full[1]).toBeGreaterThan(10);
  for (const [i, margin] of quick.entries()) expect(Math.abs(margin - full[i])).toBeLessThan(1);
});

/** What every back end must do. */
function testBackEnd(modelOf, { rounding, hasTokens = true }) {
  test('steering raises the reward', async () => {
    const totals = [];
    for (const steering of [{}, { value: fromReward(reward), gate: entropyGate(0.5), weight: 8 }]) {
      const runs = [1, 2, 3, 4].map((seed) =>
        generate(modelOf(), 'I hated it, but', { maxTokens: 10, seed, ...steering }),
      );
      const texts = (await Promise.all(runs)).map(({ text }) => text);
      totals.push((await reward(texts, { prompt: 'I hated it, but' })).reduce((a, b) => a + b));
    }
    expect(totals[1]).toBeGreaterThan(totals[0] + 8);
  });

  test('the cache gives what the whole text gives afresh, after steered tokens too', async () => {
    const value = ({ candidates }) => candidates.map((_, rank) => rank);
    const { tokens, steps } = await generate(modelOf(), PROMPT, {
      value,
      gate: firstTokensGate(3),
      maxTokens: 6,
      seed: 1,
    });
    expect(tokens).toHaveLength(6);
    await generate(modelOf(), 'Another text', { maxTokens: 1 });
    expectSameStep(await uncachedStep(modelOf(), tokens.slice(0, -1)), steps[5], rounding);
  });

  test('Best-of-N runs steered samples at once, with rollouts on the same model', async () => {
    const value = rollout(modelOf(), reward, { maxTokens: 1 });
    const sample = (seed) =>
      generate(modelOf(), PROMPT, { value, gate: firstTokensGate(1), topK: 6, maxTokens: 3, seed });
    const { candidates, valueCalls, index, rewards } = await bestOfN(3, sample, reward);
    expect([candidates.length, valueCalls, rewards[index]]).toEqual([3, 3, Math.max(...rewards)]);
  });

  test('a veto holds where the gate is closed', async () => {
    const plain = await generate(modelOf(), PROMPT, GREEDY);
    const [letter] = plain.text.match(/[a-z]/i);
    const value = fromReward((texts) => texts.map((text) => (text.includes(letter) ? -Infinity : 0)));
    const { text, valueCalls } = await generate(modelOf(), PROMPT, { ...GREEDY, value, maxJunctions: 0 });
    expect(text).not.toContain(letter);
    expect(valueCalls).toBeGreaterThan(0);
  });

  test('a full context gets a clear error', async () => {
    await expect(generate(modelOf(), TOO_LONG)).rejects.toEqual(failure('LIMIT_EXCEEDED', 'context is full'));
  });

  test('an abort in the middle of a step rejects, and the model still works', async () => {
    const controller = new AbortController();
    const options = { value: ({ texts }) => texts.map(() => 0), signal: controller.signal, ...GREEDY };
    const gate = () => {
      setImmediate(() => controller.abort('enough'));
      return true;
    };
    await expect(generate(modelOf(), PROMPT, { ...options, gate })).rejects.toBe('enough');
    expect((await generate(modelOf(), PROMPT, { maxTokens: 2, temperature: 0 })).tokens).toHaveLength(2);
  });

  test.runIf(hasTokens || PRETRAINED)('a character that spans tokens is streamed whole', async () => {
    // The generated models have a token for each byte, and are made to spell the text. The pretrained ones copy it.
    const bytes = new TextEncoder().encode('🦜🦜🦜');
    const value = ({ candidates, tokens }) =>
      candidates.map(({ token }) => (token === bytes[tokens.length] ? 0 : -Infinity));
    const options = PRETRAINED ? { temperature: 0 } : { value, gate: denseGate(), topK: 300 };
    const pieces = [];
    for await (const { text } of stream(modelOf(), '🦜'.repeat(8), { ...options, maxTokens: 10 })) pieces.push(text);
    expect(pieces.join('')).toMatch(/^(🦜){2,}$/u);
    expect(pieces[0]).toBe(hasTokens ? '' : '🦜');
  });
}

describe('@huggingface/transformers', () => {
  let [generator, model] = [];
  beforeAll(async () => {
    prepareModel(ONNX);
    generator = await pipeline('text-generation', ONNX, { dtype: 'fp32', session_options: { intraOpNumThreads: 1 } });
    model = transformersModel(generator);
  });
  afterAll(() => generator.dispose());

  testBackEnd(() => model, { rounding: 1e-4 });

  test.each([PROMPT, 'Zoë paid 5 € and'])(
    'greedy and unsteered, it continues %j as generate() does',
    async (prompt) => {
      const inputs = generator.tokenizer(prompt);
      const output = await generator.model.generate({ ...inputs, max_new_tokens: GREEDY.maxTokens, do_sample: false });
      const expected = output.tolist()[0].slice(inputs.input_ids.dims[1]).map(Number);
      expect((await generate(model, prompt, GREEDY)).tokens).toEqual(expected);
    },
  );

  test('runs that share passes, and leave them one by one, write what they write alone', async () => {
    const write = (seed) => generate(model, PROMPT, { seed, maxTokens: 8 - seed });
    const forward = vi.spyOn(generator.model, '_forward');
    const together = await Promise.all([0, 1, 2, 3].map(write));
    expect(forward).toHaveBeenCalledTimes(8);
    forward.mockRestore();
    for (const [seed, { tokens }] of together.entries()) expect((await write(seed)).tokens).toEqual(tokens);
  });

  test('a break frees the cache', async () => {
    const forward = vi.spyOn(generator.model, '_forward');
    onTestFinished(() => forward.mockRestore());
    const places = () => forward.mock.settledResults.map(({ value }) => value['present.0.key'].location);
    for await (const { index } of stream(model, PROMPT, GREEDY)) {
      if (index === 0) continue;
      expect(places()).toEqual(['none', 'cpu']);
      break;
    }
    expect(places()).toEqual(['none', 'none']);
  });

  test('normalised, the chances of the whole vocabulary add up to 1, from an empty prompt too', async () => {
    const decoder = await transformersModel(generator, { normalize: true }).start('');
    const candidates = await decoder.top(60_000);
    expect(candidates.reduce((sum, { logprob }) => sum + Math.exp(logprob), 0)).toBeCloseTo(1, 6);
  });

  test('a context that fills up in the middle of a stream leaves the text so far', async () => {
    const size = generator.tokenizer.encode(PROMPT).length + 2;
    const steps = stream(transformersModel(generator, { contextSize: size }), PROMPT, GREEDY);
    const readAll = async () => {
      for await (const _ of steps);
    };
    await expect(readAll()).rejects.toEqual(failure('LIMIT_EXCEEDED', `it holds ${size}`));
    expect(steps.result.tokens).toHaveLength(3);
  });
});

describe.skipIf(PRETRAINED)("@huggingface/transformers, on Qwen3.5's layout", () => {
  let [generator, model] = [];
  beforeAll(async () => {
    prepareModel('random-mrope-onnx');
    generator = await pipeline('text-generation', 'random-mrope-onnx', { dtype: 'fp32' });
    model = transformersModel(generator);
  });
  afterAll(() => generator.dispose());

  test('in a batch, each cached step is what the runtime computes from the whole text', async () => {
    const runs = await Promise.all([1, 2, 3].map((seed) => generate(model, PROMPT, { seed, maxTokens: 6 })));
    const { input_ids: prompt } = generator.tokenizer(PROMPT);
    for (const { tokens, steps } of runs) {
      const ids = BigInt64Array.from([...prompt.data, ...tokens], BigInt);
      const row = (data) => new prompt.constructor('int64', data, [1, ids.length]);
      const { logits } = await generator.model({ input_ids: row(ids), attention_mask: row(ids.map(() => 1n)) });
      expect(steps.length).toBeGreaterThan(2);
      for (const { index, candidates } of steps) {
        const expected = logits.tolist()[0][prompt.dims[1] - 1 + index];
        for (const { token, logprob } of candidates) expect(logprob).toBeCloseTo(expected[token], 4);
      }
    }
  });

  test('the context length and the end tokens are those of text_config', async () => {
    await expect(generate(model, 'a'.repeat(65))).rejects.toEqual(failure('LIMIT_EXCEEDED', 'it holds 64'));
    expect([0, 1, 256].map(model.isEos)).toEqual([true, false, true]);
  });
});

describe('node-llama-cpp', () => {
  let [context, model] = [];
  beforeAll(async () => {
    context = await loadLlamaContext(GGUF, { sequences: 2, contextSize: CONTEXT });
    model = llamaCppModel(context);
  });
  afterAll(() => context.model.dispose());

  testBackEnd(() => model, { rounding: GGUF_ROUNDING });

  test("greedy and unsteered, it writes the runtime's own tokens", async () => {
    const sequence = context.getSequence();
    const expected = [];
    for await (const token of sequence.evaluate(context.model.tokenize(PROMPT), { yieldEogToken: true })) {
      if (expected.push(token) === GREEDY.maxTokens || context.model.isEogToken(token)) break;
    }
    await sequence.dispose();
    expect((await generate(model, PROMPT, GREEDY)).tokens).toEqual(expected);
  });

  test.skipIf(PRETRAINED)('no character is lost where the runtime tidies spaces away', async () => {
    const wanted = "the 'real' one , ok .";
    const bytes = [...new TextEncoder().encode(wanted)];
    expect(model.decode(bytes)).toBe("the'real' one, ok.");
    const value = ({ candidates, tokens }) =>
      candidates.map(({ token }) => (token === bytes[tokens.length] ? 0 : -Infinity));
    const { text } = await generate(model, PROMPT, { value, gate: denseGate(), topK: 300, maxTokens: bytes.length });
    expect(text).toBe(wanted);
  });

  test('more runs than sequences each get their own steps', async () => {
    const runs = await Promise.all([1, 2, 3, 4, 5].map((seed) => generate(model, PROMPT, { seed, maxTokens: 4 })));
    for (const { tokens, steps } of runs) {
      expectSameStep(await uncachedStep(model, tokens.slice(0, -1)), steps.at(-1), GGUF_ROUNDING);
    }
    expect(context.sequencesLeft).toBe(2);
  });

  test('runs that share a batch never get one another’s logits', async () => {
    const wide = await loadLlamaContext(GGUF, { sequences: 8 });
    onTestFinished(() => wide.model.dispose());
    const shared = llamaCppModel(wide);
    // The longest first, so that llama.cpp finishes them in reverse and must reorder its outputs.
    const prompts = ['One, two, three, four,', 'Once upon a', 'New York', 'As'];
    const top = async (prompt) => {
      const decoder = await shared.start(prompt);
      return decoder.top(10).finally(() => decoder.dispose());
    };
    const alone = [];
    for (const prompt of prompts) alone.push((await top(prompt))[0]);
    for (let round = 0; round < (PRETRAINED ? 40 : 400); round++) {
      for (const [i, together] of (await Promise.all(prompts.map(top))).entries()) {
        const { logprob } = together.find(({ token }) => token === alone[i].token) ?? {};
        expect(Math.abs(Math.exp(logprob) - Math.exp(alone[i].logprob))).toBeLessThan(GGUF_ROUNDING);
      }
    }
  });

  test('a break and an abort give the sequence back', async () => {
    for await (const _ of stream(model, PROMPT)) {
      expect(context.sequencesLeft).toBe(1);
      break;
    }
    expect(context.sequencesLeft).toBe(2);
    const controller = new AbortController();
    await stream(model, PROMPT, { signal: controller.signal })[Symbol.asyncIterator]().next();
    expect(context.sequencesLeft).toBe(1);
    controller.abort();
    await vi.waitFor(() => expect(context.sequencesLeft).toBe(2));
  });

  test('says so when others hold every sequence, or when it is given no context', async () => {
    const held = [context.getSequence(), context.getSequence()];
    await expect(generate(model, PROMPT)).rejects.toEqual(failure('LIMIT_EXCEEDED', 'in use elsewhere'));
    for (const sequence of held) await sequence.dispose();
    expect(() => llamaCppModel(context.model)).toThrow(failure('INVALID_DATA', 'createContext'));
  });
});

describeWithProgram("llama.cpp's server", 'llama-server', () => {
  let [server, native, completions] = [];
  beforeAll(async () => {
    server = await startLlamaServer(prepareModel(GGUF), { slots: 2, contextSize: CONTEXT });
    native = llamaServerModel({ baseURL: server.url });
    completions = completionsModel({ baseURL: `${server.url}/v1` });
  });
  afterAll(() => server.stop());
  const post = async (path, body) =>
    (await fetch(`${server.url}/${path}`, { method: 'POST', body: JSON.stringify(body) })).json();

  describe('through its own API', () => {
    testBackEnd(() => native, { rounding: GGUF_ROUNDING });

    test('a run outlasts a reward that blocks the thread until the server has closed its connections', async () => {
      const value = ({ texts, tokens }) => {
        if (tokens.length === 1) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 6000);
        return texts.map(() => 0);
      };
      expect((await generate(native, PROMPT, { value, temperature: 0, maxTokens: 3 })).tokens).toHaveLength(3);
    });

    test("greedy, it writes the server's own tokens, computing one at a time", async () => {
      // The server fails on text that is not UTF-8, which the generated model writes unless it is kept to ASCII.
      const banned = PRETRAINED ? [] : Array.from({ length: 131 }, (_, i) => 128 + i);
      const request = { prompt: PROMPT, temperature: 0, n_predict: 8, return_tokens: true, cache_prompt: false };
      const { tokens } = await post('completion', { ...request, logit_bias: banned.map((token) => [token, false]) });
      const value = ({ candidates }) => candidates.map(({ token }) => (banned.includes(token) ? -Infinity : 0));
      const computed = [];
      const counting = async (url, init) => {
        const { response_fields, ...body } = JSON.parse(init.body);
        const response = await fetch(url, { ...init, body: JSON.stringify(body) });
        if (body.n_probs) computed.push((await response.clone().json()).timings.prompt_n);
        return response;
      };
      const model = llamaServerModel({ baseURL: `${server.url}/v1`, fetch: counting });
      expect(
        (await generate(model, PROMPT, { value, gate: denseGate(), topK: 20, temperature: 0, maxTokens: 8 })).tokens,
      ).toEqual(tokens);
      expect(computed.slice(1)).toEqual(Array(7).fill(1));
    });
  });

  describe('through OpenAI-style completions', () => {
    testBackEnd(() => completions, { rounding: GGUF_ROUNDING, hasTokens: false });

    test.runIf(PRETRAINED)('a token that is a space and part of a character is finished', async () => {
      const { text } = await generate(completions, 'yay 🎉 '.repeat(5).concat('yay'), { temperature: 0, maxTokens: 1 });
      expect(text).toBe(' 🎉');
    });

    test('its candidates are those of the other API, without the parts of characters', async () => {
      const options = { value: ({ texts }) => texts.map(() => 0), gate: denseGate(), maxTokens: 1 };
      const [own, spelt] = [await generate(native, 'hi', options), await generate(completions, 'hi', options)];
      const withText = ({ steps }) => steps[0].candidates.map(({ text }) => text).filter(Boolean);
      expect(withText(spelt)).toEqual(withText(own));
      expect(withText(spelt).length).toBeGreaterThan(1);
    });
  });

  test.each([llamaServerModel, completionsModel])(
    '%o names a server that gives no log-probabilities',
    async (connect) => {
      // The server is never told that they are wanted.
      const deaf = (url, init) => {
        const { n_probs, logprobs, ...body } = JSON.parse(init.body);
        return fetch(url, { ...init, body: JSON.stringify(body) });
      };
      const model = connect({ baseURL: `${server.url}/v1`, fetch: deaf });
      await expect(generate(model, PROMPT)).rejects.toEqual(failure('SERVER_ERROR', 'no log-probabilities'));
    },
  );

  test('an end token ends the response, and another control token does not', async () => {
    const [opens, ends] = (
      await post('tokenize', { content: PRETRAINED ? '<|im_start|><|endoftext|>' : '<|im_start|><|im_end|>' })
    ).tokens;
    const value = ({ candidates, tokens }) =>
      candidates.map(({ token }) => (token === [opens, ends][tokens.length] ? 0 : -Infinity));
    // Only the generated vocabulary is small enough to ask for whole.
    const result = PRETRAINED
      ? await generate(native, 'Thanks for reading!', {
          value: ({ candidates }) => candidates.map(({ token }) => +(token === ends)),
          weight: 99,
          gate: denseGate(),
        })
      : await generate(native, PROMPT, { value, gate: denseGate(), topK: 300 });
    expect([result.finishReason, result.tokens.at(-1), native.isEos(opens)]).toEqual(['eos', ends, false]);
  });

  test('a server that is not there is named', async () => {
    const model = llamaServerModel({ baseURL: `http://127.0.0.1:${await freePort()}` });
    await expect(generate(model, PROMPT)).rejects.toEqual(failure('SERVER_ERROR', 'Could not reach'));
  });

  const snippets = ['packages/sia-steering/README.md', 'docs/guides/sia-steering.md']
    .flatMap((page) => snippetsOf(page, 'ts'))
    .filter(({ source }) => PRETRAINED || !source.includes('sst2'))
    .filter(({ source }) => !source.includes('role:'));
  test.each(snippets)("the manual's snippet %$ runs", ({ source }) => {
    const local = source
      .replace('http://127.0.0.1:8080', server.url)
      .replace('.models/smollm2.gguf', prepareModel(GGUF))
      .replace("'.models'", JSON.stringify(MODELS));
    expect(runSnippet(local).trim()).not.toBe('');
  });
});

test.each(['transformers', 'llama-cpp'])('%s keeps nothing of 1,000 generations', { skip: PRETRAINED }, (backEnd) => {
  const source = `
    import { denseGate, generate, trainValueHead } from '@theoremkit/sia-steering';
    import { llamaCppModel } from '@theoremkit/sia-steering/llama-cpp';
    import { transformersModel } from '@theoremkit/sia-steering/transformers';
    const model = ${backEnd === 'transformers'}
      ? transformersModel(await (await import('../../models/transformers.js')).pipeline('text-generation', '${ONNX}', { dtype: 'fp32', session_options: { intraOpNumThreads: 1 } }))
      : llamaCppModel(await (await import('../../models/llama-cpp.js')).loadLlamaContext('${GGUF}'));
    const { model: head } = await trainValueHead([{ prompt: '', text: 'a b', reward: 1 }, { prompt: '', text: 'c', reward: 0 }]);
    const { signal } = new AbortController();
    for (const count of [200, 1000]) {
      for (let seed = 0; seed < count; seed++) await generate(model, 'Text ' + seed, { value: head.value, gate: denseGate(), maxTokens: 2, seed, signal });
      for (let i = 0; i < 2; i++) await new Promise((resolve) => setTimeout(resolve, 10, gc()));
      const { heapUsed, external } = process.memoryUsage();
      console.log(heapUsed + external);
    }`;
  const [before, after] = runSnippet(source, { env: { ...process.env, NODE_OPTIONS: '--expose-gc' } }).split('\n');
  expect(after - before).toBeLessThan(1e6);
});

test.runIf(PRETRAINED)('the example streams a happier text, with its junctions marked', () => {
  const cwd = workFolder();
  const printed = run(process.execPath, [join(ROOT, 'examples/models/steer-sentiment.js')], { cwd });
  const [plain, steered] = [...printed.matchAll(/Sentiment (\S+), \d+% of tokens steered, (\d+) value calls/g)];
  expect(Number(steered[1])).toBeGreaterThan(Math.max(Number(plain[1]), 0));
  const junctions = Number(steered[2]);
  expect(junctions).toBeGreaterThan(5);
  expect(printed.match(/\[.*?\]/g)).toHaveLength(junctions);
  expect(readFileSync(join(cwd, 'out/example-steering.html'), 'utf8').match(/<mark/g)).toHaveLength(junctions);
});
