import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { race } from '@theoremkit/apr-spw';
import OpenAI from 'openai';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { estimate, geometricRequest } from './models/geometric.js';
import { startLlamaServer } from './models/llama-server.js';
import { MODELS, prepareModel } from './models/prepare.js';
import { pythonWith } from './models/python.js';
import { describeWithProgram, PRETRAINED, ROOT } from './requirements.js';
import { env, run } from './run.js';
import { startServe } from './serve/start.js';
import { snippetsOf, workFolder } from './snippets.js';

const GUIDE = 'docs/guides/serve.md';
const [KEY, UPSTREAM_KEY] = ['key-of-the-client', 'key-of-the-upstream'];
const END_TOKENS = PRETRAINED ? [0, 2] : [258];
const TRUE_MEAN = 20;
const { logit_bias } = geometricRequest(TRUE_MEAN);
// The generated model would write bytes that are no text, which llama.cpp refuses.
const SAMPLING = PRETRAINED ? {} : { logit_bias };
const CHAT = { model: 'any', messages: [{ role: 'user', content: 'Name a fruit.' }], max_tokens: 6 };

const pythonFor = (list) => pythonWith(join(ROOT, `e2e/models/python/${list}.txt`), join(MODELS, '.venv', list));

test('Express is loaded only to serve', () => {
  const loadsExpress = (...args) =>
    spawnSync(process.execPath, ['bin/theoremkit.js', ...args], {
      cwd: ROOT,
      env: { ...env, NODE_DEBUG: 'module' },
    }).stderr.includes('node_modules/express/');
  expect([loadsExpress('--help'), loadsExpress('serve', '--upstream', 'no address')]).toEqual([false, true]);
});

describeWithProgram('theoremkit serve before llama-server', 'llama-server', () => {
  let llama: Awaited<ReturnType<typeof startLlamaServer>>;
  let server: Awaited<ReturnType<typeof startServe>>;
  let client: OpenAI;
  const keys = { THEOREMKIT_API_KEY: KEY, THEOREMKIT_UPSTREAM_KEY: UPSTREAM_KEY };
  const askLlama = async (path, body?) => {
    const headers = { authorization: `Bearer ${UPSTREAM_KEY}`, connection: 'close' };
    return (
      await fetch(`${llama.url}/${path}`, { method: body ? 'POST' : 'GET', headers, body: JSON.stringify(body) })
    ).json();
  };
  const expectBusySlots = (count) =>
    vi.waitFor(async () => expect((await askLlama('slots')).filter((slot) => slot.is_processing)).toHaveLength(count), {
      timeout: 60_000,
      interval: 20,
    });
  /** Another server, without a key, for one test. */
  async function another(flags = [], cwd = ROOT) {
    const started = await startServe(['--upstream', llama.url, ...flags], {
      cwd,
      env: { THEOREMKIT_UPSTREAM_KEY: UPSTREAM_KEY },
    });
    onTestFinished(() => void started.child.kill('SIGKILL'));
    return { ...started, client: new OpenAI({ baseURL: started.url, apiKey: 'unused' }) };
  }

  beforeAll(async () => {
    const model = prepareModel(PRETRAINED ? 'smollm2-instruct.gguf' : 'uniform.gguf');
    llama = await startLlamaServer(model, {
      slots: 8,
      contextSize: 2048,
      threads: 1,
      flags: ['--api-key', UPSTREAM_KEY],
    });
    server = await startServe(['--upstream', llama.url, '--reward', join(ROOT, 'e2e/serve/reward.js')], { env: keys });
    client = new OpenAI({ baseURL: server.url, apiKey: KEY });
  });
  afterAll(async () => {
    await server?.stop();
    await llama?.stop();
  });

  function expectRaced({ choices, usage }) {
    expect(choices.map(({ index, weight }) => [index, weight])).toEqual([
      [0, 1],
      [1, 1],
      [2, 3],
    ]);
    for (const { token_ids, token_logprobs, prompt_token_ids, logprobs, finish_reason, message } of choices) {
      expect(token_ids).toHaveLength(token_logprobs.length);
      if (message) expect(logprobs.content.map(({ logprob }) => logprob)).toEqual(token_logprobs);
      if (finish_reason === 'length') expect(token_ids).toHaveLength(CHAT.max_tokens);
      expect(usage.prompt_tokens).toBe(5 * prompt_token_ids.length);
    }
  }

  function expectEveryMode({ passed, raced, late, text, nash, steered, refusals }) {
    expect(passed.usage.completion_tokens).toBeGreaterThan(0);
    expect(raced.choices[0].prompt_token_ids).toHaveLength(passed.usage.prompt_tokens);
    for (const reply of [raced, late, text]) expectRaced(reply);
    const best = Math.max(...nash.nash.lottery.map((entry) => entry.text.length));
    expect([nash.choices[0].message.content.length, nash.nash.gap]).toEqual([best, 0]);
    expect(steered.choices[0].message.content).toMatch(/^[^e]+$/);
    expect(refusals).toEqual([
      ['BadRequestError', 'race.k'],
      ['AuthenticationError', null],
    ]);
  }

  test("OpenAI's JavaScript client gets every mode, also through its stream helper", async () => {
    const { completions } = client.chat;
    const raced = { ...SAMPLING, n: 5, race: { k: 2, probes: 1 } };
    const refusal = (other, fields) =>
      other.chat.completions
        .create({ ...CHAT, n: 2, ...fields })
        .catch((error) => [error.constructor.name, error.param]);
    expect((await client.models.list()).data).toHaveLength(1);
    expectEveryMode({
      passed: await completions
        .stream({ ...CHAT, ...SAMPLING, stream_options: { include_usage: true } })
        .finalChatCompletion(),
      raced: await completions.create({ ...CHAT, ...raced, logprobs: true }),
      late: await completions
        .stream({ ...CHAT, ...raced, logprobs: true, stream_options: { include_usage: true } })
        .finalChatCompletion(),
      text: await client.completions.create({ model: 'any', prompt: 'Go', max_tokens: 6, ...raced }),
      nash: await completions.stream({ ...CHAT, ...SAMPLING, n: 3, nash: {} }).finalChatCompletion(),
      steered: await completions.stream({ ...CHAT, steer: { top_k: 259, weight: 20 } }).finalChatCompletion(),
      refusals: [await refusal(client, { race: { k: 3 } }), await refusal(client.withOptions({ apiKey: 'wrong' }), {})],
    });
    expect(server.output()).toMatch(/POST \/v1\/chat\/completions race 200/);
    expect(server.output()).not.toMatch(/key-of|wrong|fruit/);
  });

  test("so does OpenAI's Python client", () => {
    expectEveryMode(
      JSON.parse(run(pythonFor('client'), ['e2e/serve/client.py', server.url, KEY, JSON.stringify(SAMPLING)])),
    );
  });

  // llama.cpp gives all the ids when it does not stream, though it cannot then be cancelled.
  test('the token ids are those that llama.cpp sampled, with the end token and those inside a character', async () => {
    const forced = { grammar: 'root ::= "a𓀀b 龘"', max_tokens: 30, temperature: 1e-6 };
    const [choice] = (await client.chat.completions.create({ ...CHAT, ...forced, n: 1, race: { k: 1 } })).choices;
    const { tokens, completion_probabilities: streamed } = await askLlama('completion', {
      ...forced,
      prompt: choice.prompt_token_ids,
      return_tokens: true,
      n_probs: 1,
    });
    expect(streamed.length).toBeLessThan(tokens.length);
    expect([choice.message.content, choice.token_ids]).toEqual(['a𓀀b 龘', tokens]);
    expect(choice.token_logprobs).toHaveLength(tokens.length);
    if (!PRETRAINED) expect(choice.token_logprobs).toEqual(tokens.map(() => expect.closeTo(-Math.log(259), 4)));
    expect(END_TOKENS).toContain(choice.token_ids.at(-1));

    const cut = await client.chat.completions.create({ ...CHAT, ...forced, max_tokens: 2, n: 1, race: { k: 1 } });
    expect(cut.choices).toMatchObject([
      { message: { content: 'a' }, finish_reason: 'length', token_ids: tokens.slice(0, 2) },
    ]);
  });

  test.runIf(!PRETRAINED)('so are those of random bytes, with a limit and with stop texts', async () => {
    const plain = { prompt: 'Go', max_tokens: 12, stop: ['a', 'b', 'cd'], logit_bias: { [END_TOKENS[0]]: -100 } };
    const untruncated = { temperature: 1, top_k: -1, top_p: 1, min_p: 0 };
    const chat_parser = '{"parsers":[{"type":"epsilon"}],"rules":{},"root":0}';
    for (let seed = 0; seed < 20; seed++) {
      const [choice] = (await client.completions.create({ ...plain, seed, n: 1, race: { k: 1 } })).choices;
      const [{ value: own }] = await race((rollout) => rollout.seed, { n: 1, k: 1, seed }).winners;
      const whole = await askLlama('completion', {
        ...plain,
        ...untruncated,
        chat_parser,
        seed: own,
        return_tokens: true,
      });
      expect(choice).toMatchObject({ token_ids: whole.tokens, finish_reason: whole.stopping_word ? 'stop' : 'length' });
    }
  });

  // Four standard errors leave a chance of about 1 in 1,000 that a correct estimate fails.
  test.runIf(!PRETRAINED)('the winners are short, and the weights recover the mean length', async () => {
    const errors = { naive: [], weighted: [] };
    for (let seed = 0; seed < 40; seed++) {
      const { choices } = await client.chat.completions.create({
        ...CHAT,
        logit_bias,
        max_tokens: 400,
        n: 8,
        race: { k: 4 },
        seed,
      });
      const total = (some) => some.reduce((sum, { weight, token_ids }) => sum + weight * token_ids.length, 0);
      errors.naive.push(total(choices.slice(0, 4)) / 4 - TRUE_MEAN);
      errors.weighted.push(total(choices) / 8 - TRUE_MEAN);
    }
    const [naive, weighted] = [errors.naive, errors.weighted].map(estimate);
    expect(naive.mean).toBeLessThan(-6 * naive.error);
    expect(Math.abs(weighted.mean)).toBeLessThan(4 * weighted.error);
  });

  const LONG = { ...CHAT, ...SAMPLING, ignore_eos: true, max_tokens: 1900 };

  test('a client that hangs up frees the slots', async () => {
    const controller = new AbortController();
    const raced = client.chat.completions.create({ ...LONG, n: 8, race: { k: 8 } }, { signal: controller.signal });
    raced.catch(() => {});
    await expectBusySlots(8);
    controller.abort();
    await expectBusySlots(0);
    const written = (await askLlama('slots')).map((slot) => slot.next_token[0].n_decoded);
    expect(Math.max(...written)).toBeLessThan(LONG.max_tokens);
    expect(server.output()).toMatch(/race 499 hung_up/);
  });

  test('SIGTERM lets a request finish, or ends it with an error at the deadline', async () => {
    const patient = await another();
    const stream = await patient.client.chat.completions.create({
      ...LONG,
      max_tokens: PRETRAINED ? 20 : 500,
      stream: true,
    });
    const exited = patient.stop();
    const reasons = [];
    for await (const { choices } of stream) reasons.push(choices[0].finish_reason);
    expect([reasons.at(-1), await exited]).toEqual(['length', 0]);

    const hasty = await another(['--drain', '0']);
    const raced = hasty.client.chat.completions
      .create({ ...LONG, n: 8, race: { k: 8 } }, { maxRetries: 0 })
      .catch((error) => error);
    await expectBusySlots(8);
    expect(await hasty.stop()).toBe(0);
    expect(await raced).toMatchObject({ status: 503, code: 'shutting_down' });
    await expectBusySlots(0);
  });

  test.runIf(PRETRAINED)(
    "the manual's commands start, and its Python runs with the model as its own judge",
    async () => {
      const cwd = workFolder();
      writeFileSync(join(cwd, 'reward.mjs'), snippetsOf('docs/commands/serve.md', 'js')[0].source);
      const [{ source: commands }] = snippetsOf('docs/commands/serve.md', 'sh');
      const [{ source: first }] = snippetsOf(GUIDE, 'sh');
      const servers = [];
      for (const line of (first + commands).match(/(?<=^theoremkit serve --upstream \S+ ).*/gm)) {
        servers.push(await another(line.split(' '), cwd));
      }
      const program = snippetsOf(GUIDE, 'python')
        .map(({ source }) => source)
        .join('\n');
      const printed = run(pythonFor('client'), ['-c', program.replace('http://127.0.0.1:8400/v1', servers[0].url)]);
      expect(printed).toMatch(/winner 1.*probe 2.*cutoff.*settled.*gap/s);
    },
  );

  // The second is answered in characters of several tokens, whose ids and log-probabilities the server must recover.
  test.runIf(PRETRAINED).each(['Name a fruit.', '请用中文说出一种水果。'])(
    'PyTorch finds the same log-probabilities for %j, and takes a step on a raced group',
    async (question) => {
      const exact = await startLlamaServer(prepareModel('smollm2-instruct-f32.gguf'), {
        slots: 8,
        contextSize: 128,
        threads: 1,
        flags: ['--cache-type-k', 'f32', '--cache-type-v', 'f32', '--flash-attn', 'off'],
      });
      onTestFinished(exact.stop);
      const { url, child } = await startServe(['--upstream', exact.url]);
      onTestFinished(() => void child.kill('SIGKILL'));
      const PYTHONPATH = run(pythonFor('client'), ['-c', 'import site; print(site.getsitepackages()[0])']).trim();
      const args = ['examples/models/race_policy_gradient.py', url, 'HuggingFaceTB/SmolLM2-135M-Instruct', question];
      const printed = run(pythonFor('export'), args, { env: { ...env, PYTHONPATH, OMP_NUM_THREADS: '1' } });
      console.log(printed);
      const [, worst, before, after] = /and (\S+) at most.*from (\S+) to (\S+)\./s.exec(printed).map(Number);
      expect(worst).toBeLessThan(0.002);
      expect(after).toBeLessThan(before);
    },
  );
});
