import { expect, test } from 'vitest';
import { damaged, openStored, parseStored } from '../src/stored.js';
import { expectRefusal } from './support/refusal.js';

const NEWEST = { format: 'theoremkit/tree', version: 2 };

test.each([1, 2])('version %i opens from an object, from text, and from text with a byte order mark', (version) => {
  const fields = { ...NEWEST, version, root: [1] };
  const text = JSON.stringify(fields);
  for (const stored of [fields, text, `\uFEFF${text}`]) expect(openStored(stored, NEWEST)).toEqual(fields);
});

test.each([
  ['{"format":', 'INVALID_FORMAT', 'not valid JSON'],
  ['null', 'INVALID_FORMAT', 'no "format" field'],
  [{ format: 1 }, 'INVALID_FORMAT', 'no "format" field'],
  [{ format: 'other', version: 9 }, 'INVALID_FORMAT', 'Expected the format "theoremkit/tree", found "other".'],
  ...[undefined, 0, 1.5, '1'].map((version) => [{ ...NEWEST, version }, 'INVALID_FORMAT', 'version must be a whole']),
  [{ ...NEWEST, version: 3 }, 'NEWER_VERSION', /version 3 .* up to version 2\. Upgrade/],
])('%j is refused', (stored, code, message) => expectRefusal(() => openStored(stored, NEWEST), code, message));

test('parseStored takes any format, and a field named __proto__ stays a field', () => {
  const fields = parseStored('{"format":"any","__proto__":{"version":1}}');
  expect([fields.format, fields.version]).toEqual(['any', undefined]);
});

test('damaged names the field, and what was found if anything', () => {
  expect(damaged('root.counts', 'a list').message).toBe('The stored data is damaged: root.counts must be a list.');
  expect(damaged('root.counts', 'a list', null).message).toMatch('must be a list, found null.');
});
