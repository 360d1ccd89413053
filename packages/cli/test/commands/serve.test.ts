import { expect, onTestFinished, test, vi } from 'vitest';
import { inFolder } from '../run.js';

// None of these gets as far as listening. The end-to-end tests run the server.
test.each([
  [['--host', '0.0.0.0'], 'that --host, so it needs --api-key'],
  [['--max-n', '0'], '--max-n must be a whole number'],
  [['--max-body', '0'], '--max-body must be a number from 0.001 to 256'],
  [['--timeout', '0'], '--timeout must be a number'],
  [['--judge', '@missing.mjs'], '--judge cannot load'],
  [['--judge', '@empty.mjs'], '--judge needs a module whose default export is a function'],
  [['--judge', 'http://127.0.0.1:1', '--judge-model', 'm'], 'either --judge or --judge-model'],
  [['--favor', 'tea', '--avoid', 'tea'], 'which --avoid forbids'],
])('serve %j is refused', async (flags, message) => {
  const { code, stderr } = await inFolder({ 'empty.mjs': '' }).run(
    'serve',
    '--upstream',
    'http://127.0.0.1:1',
    ...flags,
  );
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test('there is no default upstream', async () => {
  expect(await inFolder({}).run('serve')).toMatchObject({ code: 2, stderr: expect.stringContaining('--upstream') });
});

test('a key comes from the environment, and is not shown', async () => {
  vi.stubEnv('THEOREMKIT_UPSTREAM_KEY', 'two words');
  onTestFinished(() => vi.unstubAllEnvs());
  const { stderr } = await inFolder({}).run('serve', '--upstream', 'http://127.0.0.1:1');
  expect(stderr).toMatch(/--upstream-key must be .* got other text/);
});
