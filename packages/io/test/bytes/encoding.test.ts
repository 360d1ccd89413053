import { readTable } from '@theoremkit/io';
import { expect, test } from 'vitest';
import { inChunks, read, refusal } from '../support.js';

const CSV = 'name,größe\nZoë 😀,1\n';
const utf16 = (text) => Buffer.from(text, 'utf16le');
const latin1 = (text) => Buffer.from(text, 'latin1');

test.each([
  ['UTF-8', Buffer.from(CSV), undefined],
  ['UTF-8 by its mark', Buffer.from(`\ufeff${CSV}`), 'windows-1252'],
  ['UTF-16LE by its mark', utf16(`\ufeff${CSV}`), undefined],
  ['UTF-16BE by its mark', utf16(`\ufeff${CSV}`).swap16(), 'utf-8'],
  ['UTF-16LE by its name', utf16(CSV), 'utf-16le'],
])('reads %s', async (_, bytes, encoding) => {
  expect(await read(inChunks(bytes, 3), { encoding })).toEqual({
    columns: { name: ['Zoë 😀'], größe: [1] },
    warnings: '',
  });
});

test.each([
  ['windows-1252', 'O\x92Neil \x80', 'O’Neil €'],
  ['windows-1251', '\xcc\xe8\xf0', 'Мир'],
  ['windows-1250', '\xa3\xf3d\x9f', 'Łódź'],
  ['shift_jis', '\x83\x7c', 'ポ'],
])('reads %s when it is named, and refuses it otherwise', async (encoding, written, text) => {
  const bytes = latin1(`a|b\n${written}|1\n`);
  expect((await read(bytes, { encoding })).columns).toEqual({ a: [text], b: [1] });
  await expect(readTable(bytes)).rejects.toMatchObject(
    refusal('INVALID_FILE', /not valid UTF-8.*`encoding` windows-1252/),
  );
});

test('refuses one stray byte, however late it comes', async () => {
  const bytes = Buffer.concat([Buffer.from(`name\n${'Zoë\n'.repeat(100_000)}`), latin1('Zo\xeb\nAnn\n')]);
  await expect(readTable(bytes)).rejects.toMatchObject(refusal('INVALID_FILE', /not valid UTF-8/));
});

test.each([
  ['a last character that is cut short', Buffer.from('a\né').subarray(0, -1), /not valid UTF-8/],
  ['UTF-16 with no mark', utf16('a,b\n1,2\n'), /`encoding` utf-16le/],
  ['bytes that contradict the mark', latin1('\xef\xbb\xbfa\n\xeb\n'), /Save it as UTF-8/],
  ['a stray byte in a name', latin1('gr\xf6sse,b\n1,2\n'), /not valid UTF-8/],
  ['a stray byte in JSON', latin1('[{"a":"\xf6"}]'), /not valid UTF-8/],
  ['a stray byte in a late note', latin1(`a,b\n${'1,2\n'.repeat(99)}# \xf6\n`), /not valid UTF-8/],
  ['UTF-16 that is cut short', utf16('\ufeffa\n1\n').subarray(0, -1), /not valid UTF-16LE/],
])('refuses %s', async (_, bytes, message) => {
  await expect(readTable(bytes)).rejects.toMatchObject(refusal('INVALID_FILE', message));
});

test('keeps a replacement character that the file really holds', async () => {
  expect(await read(Buffer.from('a\né\ufffd\n'))).toEqual({ columns: { a: ['é\ufffd'] }, warnings: '' });
});
