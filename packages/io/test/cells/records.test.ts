import { expect, test } from 'vitest';
import { read } from '../support.js';

test('mapField chooses and changes the fields of each row, also of nested objects and of text over the cell limit', async () => {
  const rows = [
    { id: 1, text: 'x'.repeat(2 ** 20 + 1), meta: { tags: [1, 2, 3], note: 'a' } },
    { id: 2, text: '', meta: { tags: [] } },
  ];
  const mapField = (name, value) => (name === 'meta.note' ? undefined : (value.length ?? value));
  const { columns } = await read(rows.map((row) => JSON.stringify(row)).join('\n'), { mapField });
  expect(columns).toEqual({ id: [1, 2], text: [2 ** 20 + 1, 0], 'meta.tags': [3, 0] });
});
