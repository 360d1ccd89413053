import { readTable } from '@theoremkit/io';
import { expect, test } from 'vitest';
import { read, refusal } from '../support.js';

test('a feature that is left out is 0', async () => {
  expect(await read('# votes\n+1 1:0.500 3:1e-3 \n-1\n-1 3:2 # last\n')).toEqual({
    columns: { label: [1, -1, -1], f1: [0.5, 0, 0], f2: [0, 0, 0], f3: [0.001, 0, 2] },
    warnings: '',
  });
});

test('keeps query ids and index 0', async () => {
  expect((await read('2 qid:7 0:1 1:4\n')).columns).toEqual({ label: [2], qid: [7], f0: [1], f1: [4] });
});

test("adds a model's features that the file never uses", async () => {
  const schema = [{ name: 'f3', kind: 'numeric' }];
  expect((await read('1 1:5\n', { schema })).columns).toEqual({ label: [1], f1: [5], f2: [0], f3: [0] });
});

test.each([
  ['1 1:1\n1 2:1 2:3\n', /Line 2 has "2:3", which repeats/],
  ['1 1:1\n1 2:x\n', /Line 2 has "2:x"/],
  ['1 1:1\n1 7\n', /Line 2 has "7"/],
  ['1,2 1:1\n', /Line 1 has "1,2", where one number should be/],
])('refuses %j', async (text, message) => {
  await expect(readTable(text, { format: 'libsvm' })).rejects.toMatchObject(refusal('INVALID_FILE', message));
});
