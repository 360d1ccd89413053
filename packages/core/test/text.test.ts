import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatCount, formatPercent, formatQuantity, plural, printable, quote, quoteList } from '../src/text.js';

test('printable spells out what would act on a terminal, and keeps the rest', () => {
  expect(printable('a\u001b[2J\n\u009b\u202e\u2028\ud800')).toBe('a\\u001b[2J\\u000a\\u009b\\u202e\\u2028\\ud800');
  expect(printable('Zoë 東京 😀 שלום')).toBe('Zoë 東京 😀 שלום');
});

test('quoted text reads back as itself, and has no control character', () => {
  const unit = fc.oneof(fc.nat(0xff), fc.nat(0xffff)).map((code) => String.fromCharCode(code));
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 60 }), (text) => {
      expect(JSON.parse(quote(text))).toBe(text);
      expect(quote(text)).not.toMatch(/\p{Cc}/u);
    }),
  );
});

test.each([
  ['x'.repeat(61), `"${'x'.repeat(60)}…"`],
  [NaN, 'NaN'],
  [7n, '7n'],
  [null, 'null'],
  [undefined, 'undefined'],
  [Symbol('\n'), 'Symbol(\\u000a)'],
  [() => 1, 'a function'],
  [new Date(0), 'a date'],
  [[1], 'an array'],
  [new Int32Array(1), 'an array'],
  [Object.create(null), 'an object'],
])('quote describes value %#', (value, wanted) => expect(quote(value)).toBe(wanted));

test('quoteList counts what it leaves out', () => {
  expect(quoteList(['a', 1], 2)).toBe('"a", 1');
  expect(quoteList(['a', 1, true], 2)).toBe('"a", 1 and 1 more');
});

test.each([
  [0, '0'],
  [0.12345, '0.123'],
  [999, '999'],
  [999.6, '1,000'],
  [1000, '1,000'],
  [1234567.8, '1,234,568'],
])('formatCount writes %d as %s', (count, wanted) => expect(formatCount(count)).toBe(wanted));

test('counts get their noun, and shares their percent sign', () => {
  expect([plural(1, 'row'), plural(48842, 'row'), plural(0, 'leaf', 'leaves')]).toEqual([
    '1 row',
    '48,842 rows',
    '0 leaves',
  ]);
  expect([0, 0.1234, 1].map(formatPercent)).toEqual(['0.0%', '12.3%', '100.0%']);
});

test.each([
  [48_448_243_293_182, 0, '4.84e+13'],
  [-48_448_243_293_182, 1e11, '-4.8448e+13'],
  [48_448_243_293_182, 10, '48,448,243,293,182'],
  [123_456_789, 0, '123,456,789'],
])('formatQuantity writes %d, beside a spread of %d, as %s', (value, spread, text) => {
  expect(formatQuantity(value, spread)).toBe(text);
});
