import { expect, test } from 'vitest';
import { asCategorical } from '../../src/table/column.js';
import { asYesNo } from '../../src/table/positive.js';
import { Table } from '../../src/table/table.js';
import { expectRefusal } from '../support/refusal.js';

const read = (y, positive?) => asYesNo(asCategorical(Table.from({ y }).column('y')), positive);

test.each([
  [0, 1],
  [false, true],
  ['No', 'YES'],
])('%s and %s need no `positive`', (no, yes) => {
  expect(read([yes, null, no])).toMatchObject({ flags: Int8Array.of(1, -1, 0), classes: [no, yes], positive: [yes] });
  expect(read([no, no])).toMatchObject({ flags: Int8Array.of(0, 0), warnings: [] });
});

test('other values need it, and the error lists them', () => {
  expectRefusal(() => read([1, 2, 1]), 'INVALID_OPTION', '"y" has 1, 2');
  expectRefusal(
    () => read(['hired', 'rejected'], 'Hired'),
    'INVALID_OPTION',
    'No row has the `positive` value "Hired"',
  );
});

test('several values on one side become false and true', () => {
  expect(read(['low', 'mid', 'high'], ['mid', 'high'])).toMatchObject({
    flags: Int8Array.of(0, 1, 1),
    classes: [false, true],
  });
});

test('a column of one value can be all no, with a warning', () => {
  expect(read(['rejected'], 'hired').warnings).toHaveLength(1);
});

test('a rare third value counts as a no, with a warning', () => {
  const usual = Array.from({ length: 20 }, (_, i) => (i % 2 ? 'hired' : 'rejected'));
  expect(read([...usual, 'hird'], 'hired').warnings).toEqual([expect.stringContaining('In 1 row, "y" has "hird"')]);
  expect(read(['low', 'mid', 'high'], 'high').warnings).toEqual([]);
});
