import { expect, test } from 'vitest';
import { describeRows } from '../src/describe-rows.js';

test('excluded rows are said to be left out, since rows with a missing group are kept', () => {
  expect(describeRows({ rows: 593, excludedRows: 7, filteredRows: 2 })).toBe(
    '593 rows (and 7 left out for a missing value, 2 filtered out)',
  );
});
