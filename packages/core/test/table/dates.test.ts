import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatDate, parseIsoDate } from '../../src/table/dates.js';

test.each([
  ['2024-02-29', Date.UTC(2024, 1, 29)],
  ['2024-03-01 09:30', Date.UTC(2024, 2, 1, 9, 30)],
  ['2024-03-01T09:30:15.25Z', Date.UTC(2024, 2, 1, 9, 30, 15, 250)],
  ['2024-03-01T00:30+01:00', Date.UTC(2024, 1, 29, 23, 30)],
])('%s is read', (text, wanted) => expect(parseIsoDate(text)).toBe(wanted));

test.each(['2023-02-29', '2024-04-31', '2024-13-01', '2024-01-00', '2024-03-01 25:00', '1/2/2024', '2024', ''])(
  '%j is not a date',
  (text) => expect(parseIsoDate(text)).toBeNaN(),
);

test('formatDate leaves out what is zero', () => {
  expect([0, 60_000, 1].map(formatDate)).toEqual(['1970-01-01', '1970-01-01 00:01:00', '1970-01-01 00:00:00.001']);
});

test('dates of the years 0 to 9999 read back, and sort as text', () => {
  const day = fc.integer({ min: -719_528, max: 2_932_895 }).map((days) => days * 86_400_000);
  const offset = fc.oneof(fc.constantFrom(0, 1, 1000), fc.nat(86_400_000));
  fc.assert(
    fc.property(day, offset, offset, (midnight, a, b) => {
      expect(parseIsoDate(formatDate(midnight + a))).toBe(midnight + a);
      expect(formatDate(midnight + a) < formatDate(midnight + b)).toBe(a < b);
    }),
  );
});
