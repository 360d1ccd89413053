import { readFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { inFolder } from '../run.js';

afterEach(() => vi.unstubAllGlobals());

/** A vLLM whose model has these candidates at each step, whatever came before. Its template adds a colon. */
function serve(slots, { failsAt } = {}) {
  const routes = {
    '/v1/models': () => ({ data: [{ id: 'tiny', owned_by: 'vllm' }] }),
    '/tokenize': () => ({ tokens: [1], token_strs: [] }),
    '/detokenize': () => ({ prompt: ':' }),
    '/v1/completions': ({ prompt }) => {
      const step = prompt.split(' ').length - 1;
      if (step !== failsAt)
        return { choices: [{ text: '', logprobs: { top_logprobs: [slots[step] ?? { '</s>': 0 }] } }] };
    },
  };
  vi.stubGlobal('fetch', async (url, { body = '{}' }) => {
    const reply = routes[new URL(url).pathname]?.(JSON.parse(body));
    return Response.json(reply ?? {}, { status: reply ? 200 : 404 });
  });
}

const SKY = [{ ' Sky': 0 }, { ' is': 0, ' was': -0.1 }, { ' Blue': 0, ' grey': -20, ' teal': -30 }];
const FILES = {
  'teal.mjs': 'export default (texts) => texts.map((text) => 99 * text.includes("teal"));',
  'named.mjs': 'export const reward = () => [];',
  'short.mjs': 'export default () => [];',
};
const steer = (...args) =>
  inFolder(FILES).run('steer', '--upstream', 'http://127.0.0.1:8000', '--temperature', '0', ...args);

test('keeps an avoided word out, marks what took its place, and says so', async () => {
  serve(SKY);
  expect(await steer('Sky?', '--avoid', 'blue', '--favor', 'sea')).toEqual({
    code: 0,
    stdout: ' Sky is ⟦grey⟧\n',
    stderr: 'The answer lacks "sea". Absent, as asked: "blue". Steering made 1 of 4 tokens likelier.\n',
  });
  expect((await steer('Sky?', '--avoid', 'blue', '--no-marks')).stdout).toBe(' Sky is grey\n');
});

test('claims nothing where steering did nothing', async () => {
  serve(Array(9).fill({ ' la': 0 }));
  expect((await steer('Sing', '--avoid', 'red')).stderr).toBe(
    'Absent, as asked: "red". Steering hardly moved the model in 10 tokens.\n',
  );
  expect((await steer('Sing')).stderr).toMatch(/^Nothing was steered/);
  expect((await steer('Sing', '--max-tokens', '2')).stderr).toContain('cut off at 2 tokens. Raise --max-tokens');
});

test('an empty answer is no success in avoiding a word', async () => {
  serve([]);
  expect((await steer('Sky?', '--plain', '--avoid', 'blue')).stderr).toMatch(
    /^The answer is empty.*Leave out --plain/s,
  );
});

test('a list may have the commas of other scripts, and --stop an escaped line break', async () => {
  serve([{ ' 猫': 0, ' 狗': -1, ' 鱼': -2 }, { ' a\\n': 0 }, { ' b\n': 0 }, { ' c': 0 }]);
  const args = ['Pet?', '--avoid', '猫，狗、鸟', '--no-marks', '--stop'];
  expect((await steer(...args, '\\n')).stdout).toBe(' 鱼 a\\n b\n');
  expect((await steer(...args, '\\\\n')).stdout).toBe(' 鱼 a\n');
});

test('a reward module is heard where the model is sure, and only its effect is marked', async () => {
  serve(SKY);
  const { run, path } = inFolder(FILES);
  const args = ['--upstream', 'http://127.0.0.1:8000', 'Sky?', '--reward', '@teal.mjs', '--html', '@page.html'];
  expect((await run('steer', ...args)).stdout).toMatch(/^ Sky \w+ ⟦teal⟧\n$/);
  expect(readFileSync(path('page.html'), 'utf8').match(/<mark/g)).toHaveLength(1);
});

test('a reward module steers at its junctions, and adds to words', async () => {
  serve(SKY);
  expect((await steer('Sky?', '--reward', '@teal.mjs', '--rate', '100%', '--stop', 'Sky')).stderr).toMatch(
    /empty.*--stop/,
  );
  expect((await steer('Sky?', '--reward', '@teal.mjs', '--rate', '100%')).stdout).toBe(' Sky is ⟦teal⟧\n');
  expect((await steer('Sky?', '--reward', '@teal.mjs', '--favor', 'was')).stdout).toBe(' Sky ⟦was⟧ ⟦teal⟧\n');
  serve([{ ' red': 0, ' tan': -0.1, ' teal': -0.2, ' pink': -0.3 }, { ' sky': 0 }]);
  expect((await steer('Sky?', '--reward', '@teal.mjs', '--rate', '50%')).stdout).toBe(' ⟦teal⟧ sky\n');
});

test("--json and --html hold the run, and the model's output stays text", async () => {
  serve([{ ' <script>\u001b[2J\r': 0 }]);
  const { run, path } = inFolder({});
  const args = ['steer', '--upstream', 'http://127.0.0.1:8000/v1', '<img>', '--system', 'Be brief', '--avoid', 'x'];
  expect((await run(...args, '--html', '@page.html')).stdout).toBe(' <script>\\u001b[2J\\u000d\n');
  const page = readFileSync(path('page.html'), 'utf8');
  expect([page.includes('Be brief'), page.includes('&lt;script&gt;'), /<script|<img/.test(page)]).toEqual([
    true,
    true,
    false,
  ]);
  expect(JSON.parse((await run(...args, '--json')).stdout)).toMatchObject({
    model: 'tiny',
    text: ' <script>\u001b[2J\r',
    messages: [{ role: 'system' }, { role: 'user' }],
    words: { avoided: [{ word: 'x', uses: 0 }] },
  });
});

test('a server that fails midway leaves the text so far', async () => {
  serve(SKY, { failsAt: 2 });
  expect(await steer('Sky?')).toMatchObject({ code: 2, stdout: ' Sky is\n', stderr: expect.stringContaining('404') });
});

test.each([
  [[' '], 'The prompt is empty'],
  [['Hi', '--upstream', 'localhost'], '--upstream must be'],
  [['Hi', '--avoid', ','], 'It needs a word'],
  [['Hi', '--weight', '2'], '--weight does not apply'],
  [['Hi', '--avoid', 'a', '--rate', '0.2'], '--rate does not apply'],
  [['Hi', '--repetition-penalty', '-1'], '--repetition-penalty must be'],
  [['Hi', '--reward', '@none.mjs'], '--reward cannot load'],
  [['Hi', '--reward', '@named.mjs'], 'default export'],
  [['Hi', '--reward', '@short.mjs', '--avoid', 'a'], 'one number for each'],
])('%j is refused', async (args, message) => {
  serve(SKY);
  expect(await steer(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
