import { expect, test } from 'vitest';
import { findName, requireName } from '../../src/table/names.js';
import { expectRefusal } from '../support/refusal.js';

const NAMES = ['Income', 'id', 'ID', 'Caf\u00e9 '];

test.each([
  ['income', 'Income'],
  ['ID', 'ID'],
  ['id', 'id'],
  ['cafe\u0301', 'Caf\u00e9 '],
])('%j means %j', (typed, wanted) => {
  expect([findName(typed, NAMES), requireName(typed, NAMES)]).toEqual([wanted, wanted]);
});

test.each([
  ['Id', NAMES, 'It could be any of "id", "ID"; give the exact name.'],
  ['incme', NAMES, 'There is no column "incme" for `target`. Did you mean "Income"?'],
  ['weather', NAMES, '`target`. The columns are "Income", "id"'],
  ['age', [], 'The data has no columns.'],
])('%j is not found', (typed, names, message) => {
  expect(findName(typed, names)).toBeUndefined();
  expectRefusal(() => requireName(typed, names, 'target'), 'UNKNOWN_COLUMN', message);
});
