import { PassThrough, Writable } from 'node:stream';
import { expect, test } from 'vitest';
import { Terminal } from '../../src/output/terminal.js';

const failing = (code) => new Writable({ write: (_, __, done) => done(Object.assign(new Error(code), { code })) });

test('the progress bar is only for terminals and slow work, and is cleared before a message', () => {
  expect(new Terminal({ stdout: new PassThrough(), stderr: new PassThrough() }).progressBar()).toBeUndefined();
  const stderr = Object.assign(new PassThrough({ encoding: 'utf8' }), { isTTY: true });
  const terminal = new Terminal({ stdout: new PassThrough(), stderr });
  terminal.progressBar()({ fraction: 0.1, elapsedMs: 10 });
  terminal.progressBar()({ fraction: 0.5, elapsedMs: 1500 });
  terminal.warn(['bell \u0007']);
  expect(stderr.read().split('\r\u001b[K')).toEqual([
    '',
    `${'█'.repeat(12)}${'░'.repeat(12)} 50%  1.5 s`,
    'warning: bell \\u0007\n',
  ]);
});

test('a closed pipe ends the output quietly, and a full disk does not', async () => {
  const print = (code) => new Terminal({ stdout: failing(code), stderr: new PassThrough() }).print(['a', 'b']);
  await expect(print('EPIPE')).resolves.toBeUndefined();
  await expect(print('ENOSPC')).rejects.toThrow(/Cannot write the output: ENOSPC/);
});

test('a message that cannot be written is dropped, and the result is still printed', async () => {
  const stdout = new PassThrough({ encoding: 'utf8' });
  const terminal = new Terminal({ stdout, stderr: failing('ENOSPC') });
  terminal.warn(['lost']);
  await terminal.print('kept');
  await new Promise(setImmediate);
  expect(stdout.read()).toBe('kept\n');
});
