import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { readFile, readText, writeFile } from '@theoremkit/io/node';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { refusal } from '../support.js';

let folder = '';
const at = (name) => join(folder, name);
const contentOf = (name) => fs.readFileSync(at(name), 'utf8');

beforeEach(() => {
  folder = fs.mkdtempSync(join(tmpdir(), 'theoremkit-io-'));
});
afterEach(() => {
  vi.restoreAllMocks();
  fs.rmSync(folder, { recursive: true });
});

test('reads back a file of many chunks, by name or URL', async () => {
  const numbers = Array.from({ length: 200_000 }, (_, i) => i);
  await writeFile(at('a.csv'), `x\n${numbers.join('\n')}`);
  expect((await readFile(pathToFileURL(at('a.csv')))).table.values('x').join()).toBe(numbers.join());
});

test('reads standard input', async () => {
  vi.spyOn(process, 'stdin', 'get').mockReturnValue(Readable.from([Buffer.from('x\n1\n')]));
  expect((await readFile('-')).table.toRows()).toEqual([{ x: 1 }]);
});

test('readText decodes UTF-16 and drops the mark', async () => {
  fs.writeFileSync(at('model.json'), '\ufeff{"é":1}', 'utf16le');
  expect(await readText(at('model.json'))).toBe('{"é":1}');
});

test('names the cause when a file cannot be reached', async () => {
  await expect(readFile(at('no.csv'))).rejects.toMatchObject(refusal('FILE_ACCESS', /no\.csv": there is no such file/));
  await expect(readText(folder)).rejects.toMatchObject(refusal('FILE_ACCESS', /it is a folder/));
  await expect(writeFile(at('no/a.csv'), '')).rejects.toMatchObject(refusal('FILE_ACCESS', /folder does not exist/));
  await expect(writeFile(folder, '')).rejects.toMatchObject(refusal('FILE_ACCESS', /it is a folder/));
});

test('a failed write leaves the old file and nothing else', async () => {
  await writeFile(at('a'), ['old', ' text']);
  function* failing() {
    yield 'new';
    throw new Error('no more');
  }
  await expect(writeFile(at('a'), failing())).rejects.toThrow('no more');
  expect([fs.readdirSync(folder), contentOf('a')]).toEqual([['a'], 'old text']);
});

describe.skipIf(process.platform === 'win32')('on POSIX', () => {
  test('refuses a file over 2 GiB by its size', async () => {
    fs.writeFileSync(at('big'), '');
    fs.truncateSync(at('big'), 2 ** 31 + 1);
    await expect(readFile(at('big'))).rejects.toMatchObject(refusal('LIMIT_EXCEEDED', /2 GiB/));
  });

  test('keeps the permissions of the file that it replaces', async () => {
    fs.writeFileSync(at('a'), '', { mode: 0o600 });
    await writeFile(at('a'), 'new');
    expect(fs.statSync(at('a')).mode & 0o777).toBe(0o600);
  });

  test('writes through a link, even to a file that is not there yet', async () => {
    fs.symlinkSync('target', at('link'));
    await writeFile(at('link'), 'one');
    await writeFile(at('link'), 'two');
    expect([fs.readlinkSync(at('link')), contentOf('target')]).toEqual(['target', 'two']);
  });

  test('writes into a pipe without replacing it', async () => {
    execFileSync('mkfifo', [at('pipe')]);
    const [text] = await Promise.all([readText(at('pipe')), writeFile(at('pipe'), ['a', 'b'])]);
    expect([text, fs.statSync(at('pipe')).isFIFO()]).toEqual(['ab', true]);
  });
});

test('refuses content that is not text', async () => {
  await expect(writeFile('model.json', { root: 1 })).rejects.toMatchObject(
    refusal('INVALID_OPTION', /`content` must be text/),
  );
});
