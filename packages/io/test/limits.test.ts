import { readTable } from '@theoremkit/io';
import { expect, test } from 'vitest';
import { Grid } from '../src/layout/grid.js';
import { refusal } from './support.js';

const MIB = 2 ** 20;
const wide = (count) =>
  ['name', '1'].map((cell) => Array.from({ length: count }, (_, i) => cell + i).join()).join('\n');
const nested = (depth) => `{"a":${'['.repeat(depth - 1)}${']'.repeat(depth - 1)},"b":1}\n`.repeat(2);

async function* endless(head, body) {
  yield head;
  const chunk = Buffer.from(body.repeat(50_000));
  for (;;) yield chunk;
}

test.each([
  ['10,000 columns', wide(10_000), 1],
  ['a cell of 1 MiB', `a,b\n${'x'.repeat(MIB)},1\n`, 1],
  ['a cell of 1 MiB of digits', `a,b\n${'1'.repeat(MIB)},1\n`, 1],
  ['nesting of 200', nested(200), 2],
])('reads %s', async (_, source, rowCount) => {
  expect((await readTable(source)).table.rowCount).toBe(rowCount);
});

test.each([
  ['10,001 columns', () => wide(10_001), /10,000 columns/],
  ['a row with no end', () => endless('a,b\n', '1,'), /Line 2 has more than 10,000 columns/],
  ['a cell with no end', () => endless('a,b\n1,2\n', 'x'), /line 3 is longer than 1 MiB/],
  ['a quote with no end', () => endless('a,b\n1,"2\n', '3,4\n'), /line 2 is longer than 1 MiB.*closing quote/],
  ['a long JSON string', () => `[{"a":"${'x'.repeat(MIB + 1)}"}]`, /line 1 is longer than 1 MiB/],
  ['nesting of 201', () => nested(201), /nested more than 200/],
  ['a record with 10,001 keys', () => `[{${Array.from({ length: 10_001 }, (_, i) => `"k${i}":1`)}}]`, /10,000 columns/],
  ['a high LIBSVM index', () => '1 4000000000:1\n', /feature 4000000000/],
  ['a sparse file that is huge as a table', () => '1 9999:1\n'.repeat(60_000), /500,000,000 cells/],
  ['a Blob over 2 GiB', () => Object.defineProperty(new Blob(), 'size', { value: 2 ** 31 + 1 }), /2 GiB/],
])('refuses %s', async (_, source, message) => {
  await expect(readTable(source())).rejects.toMatchObject(refusal('LIMIT_EXCEEDED', message));
});

test('refuses notes with no end', () => {
  const context = { options: {}, warnings: [] };
  const grid = new Grid([{ line: 1, cells: ['a', 'b'], afterGap: false }], 'line', context);
  const note = () => ['#'];
  grid.skippedCount = 20e6 - 10; // reading that many would take seconds
  expect(() => {
    for (let line = 2; line < 20; line++) grid.startRow(line, 1, 1, note);
  }).toThrow(/20,000,000 blank lines and notes/);
});

test('`maxColumns` moves the limit of delimited text', async () => {
  expect((await readTable(wide(10_001), { maxColumns: 10_001, header: true })).table.names).toHaveLength(10_001);
  await expect(readTable(wide(4), { maxColumns: 3 })).rejects.toMatchObject(refusal('LIMIT_EXCEEDED', /3 columns/));
});
