import { Table } from '@theoremkit/core';
import { expect, test } from 'vitest';
import { columnOrFormula } from '../../src/formula/columns.js';

const table = Table.from({
  hours: [1, 2, 3],
  'hours-per-week': [40, 20, null],
  'Job title': ['cook', 'a and b', null],
  '2nd': [0.3, 0.1 + 0.2, 0],
  hired: [new Date('2023-01-01'), new Date('2024-03-01'), null],
  income: ['10.0', 'N', '30'],
  flag: [true, false, null],
  'a > b': [7, 8, 9],
});

function values(text, warn = (warnings) => expect(warnings).toEqual([])) {
  const column = columnOrFormula(table, text, 'target', warn);
  return column.table.values(column.name);
}

test.each([
  ['hours-per-week >= 40', [true, false, null]],
  ['hours - 1 > 0', [false, true, true]],
  ['job title = "a and b"', [false, true, null]],
  ["job title != 'cook' || hours == 3", [false, true, true]],
  ['hours < 3 AND hours-per-week > 30', [true, false, false]],
  ['not missing(hired) && !(hours = 1)', [false, true, false]],
  ['1 < hours <= 2', [false, true, false]],
  ['`2nd` > 0.3', [false, true, false]],
  ['hired >= "2024-03-01"', [false, true, null]],
  ['floor(hours / 2) + max(hours, 2) ^ 2', [4, 5, 10]],
  ['hours < 2 ? "few" : "many"', ['few', 'many', 'many']],
  ['income != "N" and income > 20', [false, false, true]],
  ['income != 10', [false, true, true]],
  ['flag = "TRUE" and flag = 1', [true, false, null]],
  ['a > b', [7, 8, 9]],
])('%s', (text, expected) => {
  expect(values(text)).toEqual(expected);
});

test.each([
  ['income > 20', /row 2 has "N" where a number is needed.*`missing`/],
  ['job title = cook', /put it in quotes/],
  ['huors > 1', /Did you mean "hours"/],
  ['hours >', /Unexpected end/],
  ['2 hours > 1', /side by side/],
  ['evaluate("1") > 0', /no function evaluate/],
  ['log(hours, 2) > 0', /cannot take 2 values/],
  ['hired > 2024', /a date such as/],
  ['[hours] > 1', /only comparisons/],
])('%s is refused', (text, message) => {
  expect(() => values(text)).toThrow(message);
});

test('a category that never occurs gets a warning', () => {
  const warnings = [];
  expect(values('"Cook" != job title', (more) => warnings.push(...more))).toEqual([true, true, null]);
  expect(warnings).toEqual(['Column "Job title" never has "Cook". Its values are "cook", "a and b".']);
});

test.each(['hours >= "2019-01-01"', '"2019-01-01" = hours', '"2019-01-01" < hours < "2020-01-01"'])(
  '%s says that the column holds numbers',
  (text) => {
    expect(() => values(text)).toThrow(/"hours" holds numbers, not dates.*1546300800000/);
  },
);
