import fc from 'fast-check';
import { cases } from 'test-support/cases.js';
import { expect, test } from 'vitest';
import { javaScriptReaders, labelToJavaScript, predicateToJavaScript } from '../../src/predicate/to-javascript.js';
import { among, anyPredicatesWithCells, inRanges, verdicts } from '../support/predicates.js';

function compile(predicate) {
  const readers = javaScriptReaders([predicate.kind]).join('\n');
  return new Function('row', `"use strict";\n${readers}\nreturn ${predicateToJavaScript(predicate)};`);
}

function expectAgreement(predicate, cells) {
  const rows = cells.map((cell) => (cell === undefined ? {} : { [predicate.column]: cell }));
  expect(rows.map(compile(predicate))).toEqual(verdicts(predicate, cells));
}

const recent = inRanges([{ from: Date.UTC(2024, 2, 1) }], { kind: 'date', missing: true });

test('the code holds for the rows that rowTest does', () => {
  fc.assert(
    fc.property(anyPredicatesWithCells, ({ predicates, cells }) => {
      for (const predicate of predicates) expectAgreement(predicate, cells);
    }),
    cases(3),
  );
});

test.each([
  ['numbers as text and bigints', inRanges([{ from: 2 }]), ['1.5', ' 2 ', '-Infinity', 3n, 2n ** 60n]],
  ['dates as text', recent, ['2024-02-29', '2024-03-01 00:00', '2024-03-01T00:30+01:00', new Date(NaN)]],
  ['bigints as categories', among([1, '9007199254740993']), [1n, 2n, 2n ** 53n + 1n]],
  [
    'dates as categories',
    among(['1970-01-01', '1970-01-01 00:00:01'], { missing: true }),
    [0, 1, 1000, NaN].map((time) => new Date(time)),
  ],
  ['infinite categories', among([Infinity]), [Infinity, -Infinity, null]],
])('it reads %s as a table does', (_, predicate, cells) => expectAgreement(predicate, cells));

test.each([
  ...['abc', ' ', '0x10', true, new Date(0)].map((cell) => [cell, inRanges([{ from: 0 }])]),
  ...['soon', '2024-13-01', '2023-02-29', '2024-03-01 25:00', 2024].map((cell) => [cell, recent]),
])('it refuses %j where a table does', (cell, predicate) => {
  expect(() => verdicts(predicate, [cell])).toThrow('must hold');
  expect(() => compile(predicate)({ age: cell })).toThrow('age must be');
});

test('a literal cannot end a script element or a line', () => {
  expect(labelToJavaScript('</script><!--\u2028<=')).toBe('"\\u003c/script>\\u003c!--\\u2028<="');
});

test('only the readers that are needed are written', () => {
  const names = (kinds) => javaScriptReaders(kinds).map((source) => /function (\w+)/.exec(source)[1]);
  expect([[], ['categorical'], ['date', 'numeric', 'date']].map(names)).toEqual([
    [],
    ['cell'],
    ['cell', 'number', 'time'],
  ]);
});
