import { gzipSync } from 'node:zlib';
import { readTable } from '@theoremkit/io';
import { describe, expect, test } from 'vitest';
import { columnsOf, inChunks, read, refusal } from './support.js';

const CSV = 'name,age\nZoë,31\nBob,\n';
const BYTES = new TextEncoder().encode(CSV);

test.each([
  ['a string', () => CSV],
  ['bytes', () => BYTES],
  ['an ArrayBuffer', () => BYTES.slice().buffer],
  ['a File', () => new File([CSV], 'people.csv')],
  ['a ReadableStream', () => new Blob([CSV]).stream()],
  ['a stream that cannot be iterated', () => ({ getReader: () => new Blob([CSV]).stream().getReader() })],
  ['one byte at a time', () => inChunks(CSV, 1)],
  ['gzip', () => inChunks(gzipSync(CSV), 3)],
  ['gzip files joined end to end', () => Buffer.concat([gzipSync(CSV.slice(0, 12)), gzipSync(CSV.slice(12))])],
])('reads %s', async (_, source) => {
  expect(await read(source())).toEqual({ columns: { name: ['Zoë', 'Bob'], age: [31, null] }, warnings: '' });
});

test('leaves the source bytes as they were', async () => {
  const bytes = Buffer.from('a\n"x""y"\n');
  await readTable(bytes);
  expect(bytes.toString()).toBe('a\n"x""y"\n');
});

test('lets go of a stream that it refuses', async () => {
  let closed = false;
  async function* endless() {
    try {
      yield 'a,b\n1,2\n1,2,3\n';
      for (;;) yield '1,2\n'.repeat(1000);
    } finally {
      closed = true;
    }
  }
  await expect(readTable(endless())).rejects.toMatchObject(refusal('INVALID_FILE', 'line 3'));
  expect(closed).toBe(true);
});

test("passes on a stream's own failure, even from inside gzip", async () => {
  async function* broken() {
    yield gzipSync(CSV).subarray(0, 20);
    throw new Error('connection lost');
  }
  await expect(readTable(broken())).rejects.toThrow(/^connection lost$/);
});

test('keepText returns each cell as it was written', async () => {
  const written = {
    price: ['1.50', '?', '1e3'],
    id: ['007', '12345678901234567890', null],
    ok: ['TRUE', 'true', 'NA'],
  };
  const { table, text } = await readTable('price,id,ok\n1.50,007,TRUE\n?,12345678901234567890,true\n1e3,,NA\n', {
    keepText: true,
  });
  expect(columnsOf(text)).toEqual(written);
  expect(table.values('price')).toEqual([1.5, null, 1000]);
});

test('keeps the number of warnings readable', async () => {
  const row = (cell) => Array.from({ length: 80 }, (_, i) => cell + i).join();
  const { warnings } = await readTable([row('name'), row('a'), row('A')].join('\n'));
  expect(warnings).toHaveLength(51);
  expect(warnings.at(-1)).toBe('30 more warnings left out.');
});

describe('refuses', () => {
  test.each([
    ['an empty file', '', /is empty/],
    ['blank lines', ' \n\n', /no data/],
    ['a header alone', 'a,b\n', /no rows/],
    ['a web page', '<!DOCTYPE html><p>Sign in', /web page/],
    ['an old workbook', Buffer.from('d0cf11e0a1b11ae1', 'hex'), /\.xls\b/],
    ['xz', Buffer.from('fd377a585a00', 'hex'), /xz/],
    ['a Git LFS pointer', 'version https://git-lfs.github.com/spec/v1\nsize 12\n', /LFS/],
    ['binary data', Uint8Array.from({ length: 999 }, (_, i) => (i * i * 7 + i) % 251), /not text/],
    ['gzip that is cut short', gzipSync(CSV.repeat(9)).subarray(0, 30), /gzip file is damaged or cut short/],
  ])('%s', async (_, source, message) => {
    await expect(readTable(source)).rejects.toMatchObject(refusal('INVALID_FILE', message));
  });

  test.each([
    [{ delimeter: ';' }, /Did you mean `delimiter`/],
    [{ delimiter: '::' }, /`delimiter` must be one/],
    [{ encoding: 'klingon' }, /`encoding` must be/],
    [{ schema: [{ name: 'a' }] }, /`schema` must be/],
  ])('the options %j', async (options, message) => {
    await expect(readTable(CSV, options)).rejects.toMatchObject(refusal('INVALID_OPTION', message));
  });

  test('a source of another kind', async () => {
    await expect(readTable([{ a: 1 }])).rejects.toMatchObject(refusal('INVALID_DATA', /got an array/));
  });

  test('a format that the content contradicts', async () => {
    await expect(readTable(CSV, { format: 'xlsx' })).rejects.toMatchObject(refusal('INVALID_FILE', /not in the xlsx/));
  });
});
