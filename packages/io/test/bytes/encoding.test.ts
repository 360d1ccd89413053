import { readTable } from '@theoremkit/io';
import { expect, test } from 'vitest';
import { inChunks, read } from '../support.js';

const CSV = 'name,größe\nZoë 😀,1\n';
const utf16 = (text) => Buffer.from(text, 'utf16le');

test.each([
  ['UTF-8 with a mark', Buffer.from(`\ufeff${CSV}`)],
  ['UTF-16LE', utf16(`\ufeff${CSV}`)],
  ['UTF-16BE', utf16(`\ufeff${CSV}`).swap16()],
  ['UTF-16LE with no mark', utf16(CSV)],
  ['UTF-16BE with no mark', utf16(CSV).swap16()],
])('reads %s', async (_, bytes) => {
  expect(await read(inChunks(bytes, 3))).toEqual({ columns: { name: ['Zoë 😀'], größe: [1] }, warnings: '' });
});

test('falls back on Windows-1252, however late its first letter comes', async () => {
  const start = Buffer.from(`name\nZoë\n${'x\n'.repeat(200_000)}`);
  const { table, warnings } = await readTable(
    Buffer.concat([start, Buffer.from('Zo\xeb\nO\x92Neil \x80\n', 'latin1')]),
  );
  expect(table.column('name').categories).toEqual(['Zoë', 'x', 'O’Neil €']);
  expect(warnings).toEqual([expect.stringMatching(/Windows-1252.*`encoding`/)]);
});

test('keeps a replacement character that the file really holds', async () => {
  expect(await read(Buffer.from('a\né\ufffd\n'))).toEqual({ columns: { a: ['é\ufffd'] }, warnings: '' });
});

test('takes a named encoding, in which a letter may hold the byte of a delimiter', async () => {
  const bytes = Buffer.from('a|b\n\x83\x7c|1\n', 'latin1');
  expect((await read(bytes, { encoding: 'shift_jis' })).columns).toEqual({ a: ['ポ'], b: [1] });
});

test('reports the line that a named encoding does not fit', async () => {
  const { warnings } = await read(Buffer.from('a\nx\nZo\xeb\n', 'latin1'), { encoding: 'utf-8' });
  expect(warnings).toMatch(/Line 3 is not valid utf-8/);
});
