import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Table } from '../../src/index.js';
import { columnSource } from '../../src/table/table.js';
import { expectRefusal } from '../support/refusal.js';

const blank = fc.constantFrom(null, undefined, NaN, '');
const cell = fc.oneof(blank, fc.constantFrom(1, '1', true, 'true', 'null', Infinity), fc.integer(), fc.string());
const isBlank = (value) => [null, undefined, NaN, ''].includes(value);

test("rows, arrays and columns give one table, which gives back the caller's values", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(cell, fc.oneof(blank, fc.integer())), { minLength: 1 }), (arrays) => {
      const table = Table.from(arrays);
      expect(Table.from(arrays.map(([c1, c2]) => ({ c1, c2 })))).toEqual(table);
      expect(Table.from({ c1: arrays.map((row) => row[0]), c2: arrays.map((row) => row[1]) })).toEqual(table);
      const wanted = arrays.map((row) => row.map((value) => (isBlank(value) ? null : value)));
      expect(table.toRows()).toEqual(wanted.map(([c1, c2]) => ({ c1, c2 })));
    }),
  );
});

test.each([
  [[1, null, 2n], 'numeric', [1, null, 2]],
  [Float32Array.of(0.5, NaN), 'numeric', [0.5, null]],
  [[null, ''], 'numeric', [null, null]],
  [[new Date(5), new Date(NaN)], 'date', [new Date(5), null]],
  [[true, false], 'categorical', [true, false]],
  [['1', '2'], 'categorical', ['1', '2']],
  [[1, new Date(0)], 'categorical', [1, '1970-01-01']],
  [[2n ** 53n + 1n, 1n], 'categorical', ['9007199254740993', 1]],
])('column %# is typed by its values', (x, kind, values) => {
  const table = Table.from({ x });
  expect([table.column('X').kind, table.values('x')]).toEqual([kind, values]);
});

test('a row may lack a column, even one named like an inherited property', () => {
  const table = Table.from(JSON.parse('[{"a":1},{"constructor":"x","__proto__":"y"}]'));
  expect(JSON.stringify(table.toRows())).toBe(
    '[{"a":1,"constructor":null,"__proto__":null},{"a":null,"constructor":"x","__proto__":"y"}]',
  );
});

test('from copies plain data, and returns a Table as it is', () => {
  const x = Float64Array.of(1);
  const table = Table.from({ x });
  x[0] = 2;
  expect(table.values('x')).toEqual([1]);
  expect(Table.from(table)).toBe(table);
  expect(Table.from([]).rowCount).toBe(0);
});

test('take reorders and repeats rows, and refuses an index that is not one', () => {
  const table = Table.from({ age: [30, null], job: ['cook', 'nurse'] });
  const [first, second] = table.toRows();
  expect(table.take([1, 0, 1]).toRows()).toEqual([second, first, second]);
  for (const row of [-1, 2, 0.5])
    expectRefusal(() => table.take([row]), 'INVALID_DATA', `index ${row} in a table of 2 rows`);
});

test('a column that nothing reads may hold anything', () => {
  const source = columnSource([{ age: 30, tags: ['a'] }]);
  expect(source.column('age').kind).toBe('numeric');
  expectRefusal(() => source.column('tags'), 'INVALID_DATA', 'Row 1 of column "tags" holds an array.');
});

test.each([
  ['data.csv', 'must be an array of rows, an object of columns or a Table, got "data.csv".'],
  [{}, 'got an empty object'],
  [[{ a: 1 }, null], 'Row 2 must be an object, got null.'],
  [[[1, 2], [3]], 'Row 2 has 1 value, but row 1 has 2 values.'],
  [[[1], 2], 'Row 2 is 2'],
  [{ age: 30 }, 'To give a single row, put it in an array.'],
  [{ a: [1, 2], b: [1] }, 'Column "b" has 1 value, but the data has 2 rows.'],
])('%j is refused', (data, message) => expectRefusal(() => Table.from(data), 'INVALID_DATA', message));

test('typed columns need distinct names and one length', () => {
  const [a] = Table.from({ a: [1] }).columns;
  expectRefusal(() => new Table([a, a]), 'INVALID_DATA', 'Two columns are named "a".');
  expectRefusal(() => new Table([a, ...Table.from({ b: [1, 2] }).columns]), 'INVALID_DATA', 'Column "b" has 2 values');
});

test('rows with no columns still count', () => {
  const table = Table.from([{}, {}]);
  expect(table.toRows()).toEqual([{}, {}]);
  expect(table.take([1, 0, 1]).rowCount).toBe(3);
  expect(Table.from([[], []]).rowCount).toBe(2);
});

test.each([
  [() => Table.from([new Map([['a', 1]])]), /Row 1 .* got a Map/],
  [() => Table.from([{ a: 1 }, new Date()]), /Row 2 .* got a date/],
  [() => Table.from(Promise.resolve([])), /got a Promise/],
  [() => Table.from([{ a: 1 }]).take(0), /`rows` must be an array of row indices, got 0/],
  [() => Table.from([{ a: 1 }]).values(0), /`name` must be .* got 0/],
])('names an argument of the wrong kind (%#)', (call, message) => {
  expect(call).toThrow(message);
});
