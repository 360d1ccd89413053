import { readTable } from '@theoremkit/io';
import { expect, test } from 'vitest';
import { fixture, read, refusal, STAFF } from '../support.js';

test.each(['none', 'snappy', 'gzip', 'zstd', 'brotli', 'lz4'])('reads row groups packed with %s', async (codec) => {
  expect(await read(fixture(`staff-${codec}.parquet`))).toEqual({ columns: STAFF, warnings: '' });
});

test("reads long integers, structs, lists, decimals and days, and leaves out pandas' index", async () => {
  expect(await read(fixture('nested.parquet'))).toEqual({
    columns: {
      id: ['9007199254740993', '2'],
      'home.city': ['Oslo', null],
      'home.floor': [3, null],
      tags: ['[1,2]', '[]'],
      price: [1.1, 0.3],
      day: [new Date('1969-07-20'), null],
    },
    warnings: expect.stringMatching(/index that pandas stored/),
  });
});

test('refuses a file that is cut short', async () => {
  const cut = fixture('staff-snappy.parquet').subarray(0, 500);
  await expect(readTable(cut)).rejects.toMatchObject(refusal('INVALID_FILE', /Parquet file is damaged or cut short/));
});

test('keeps its own types and exact values', async () => {
  const { columns, warnings } = await read(fixture('types.parquet'));
  expect(columns).toEqual({
    single: [0.7, 1e-30, 16777216],
    half: [0.7, 0.1, null],
    'nested.single': [0.1, null, 1234.567],
    long: ['12345678901234567890.12', '12345678901234567890.13', null],
    fine: [1.1, -0.07, 100],
    clock: ['09:30:00', '00:00:00', '10:00:10.0005'],
    nanoseconds: [37.5, 3000, null],
    milliseconds: [1.5, 0, -1],
    clause: ['2.1', '2.10', '7'],
    surname: ['Null', 'NA', null],
    day: [new Date('2024-01-01'), null, null],
  });
  expect(warnings).toMatch(/"nanoseconds", "milliseconds" as hours.*\nLeft out "photo"/);
});

test('reads intervals as hours, and names one of months', async () => {
  expect(await read(fixture('intervals.parquet'))).toEqual({
    columns: { wait: [25.5], y: [1] },
    warnings: expect.stringMatching(/Left out "term"/),
  });
});

test('its text is missing on request, and numbers for a model that needs them', async () => {
  const { columns } = await read(fixture('types.parquet'), {
    missing: ['NA'],
    schema: [{ name: 'clause', kind: 'numeric' }],
  });
  expect([columns.surname, columns.clause]).toEqual([
    ['Null', null, null],
    [2.1, 2.1, 7],
  ]);
});

test('keeps decimals apart that no double could', async () => {
  expect((await read(fixture('twins.parquet'))).columns.twins).toEqual(['0.25', '0.25000000000000000001']);
});
