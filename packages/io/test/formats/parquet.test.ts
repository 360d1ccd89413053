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
