import { fc, it } from '@fast-check/vitest';
import { Table } from '@theoremkit/core';
import { writeCsv } from '@theoremkit/io';
import { expect, test } from 'vitest';
import { read, STAFF } from './support.js';

const csv = (data) => [...writeCsv(Table.from(data))].join('');

test('writes every kind of column so that it reads back the same', async () => {
  expect(await read(csv(STAFF))).toEqual({ columns: STAFF, warnings: '' });
});

test('quotes delimiters, quotes, line ends and padding', () => {
  expect(csv({ 'a,b': ['say "hi"', 'x\ny', ' x', 'p;q'] })).toBe('"a,b"\n"say ""hi"""\n"x\ny"\n" x"\n"p;q"\n');
});

test.each(['=A1', '+A1', '-2+3', '@SUM(A1)', '＝A1', '-cmd!x'])('keeps %s from running as a formula', (text) => {
  expect(csv({ [text]: [text] })).toBe(`'${text}\n'${text}\n`);
});

test.each(['-5', '+1', '-1.5e-3', '-12%', '-', 'a=b'])('leaves %s alone', (text) => {
  expect(csv({ x: [text] })).toBe(`x\n${text}\n`);
});

test('keeps the missing rows of a single column', async () => {
  expect((await read(csv({ x: [1, null, 2] }))).columns).toEqual({ x: [1, null, 2] });
});

test('yields a large table in chunks', () => {
  const chunks = [...writeCsv({ x: Array.from({ length: 15_000 }, (_, i) => i) })];
  expect(chunks.length).toBeGreaterThan(1);
  expect(chunks.join('').split('\n').length).toBe(15_002);
});

it.prop([fc.array(fc.double({ noNaN: true }), { minLength: 1 })])(
  'every double survives a round trip',
  async (doubles) => {
    const x = doubles.map((value) => value || 0);
    expect((await read(csv({ x }), { schema: [{ name: 'x', kind: 'numeric' }] })).columns.x).toEqual(x);
  },
);

test.each([
  { a: [null, 1, null], b: [null, 'x', null] },
  { tags: ['p|q', 'r|s', 't|u'] },
  { 'a|b': [1, 2] },
  { 'bus route': ['Line 5', 'Line 7'] },
])('%j reads back the same', async (columns) => {
  expect(await read(csv(columns))).toEqual({ columns, warnings: '' });
});

test('writes nothing for a table with no columns', () => {
  expect(csv([{}, {}])).toBe('');
});
