import { fc, it } from '@fast-check/vitest';
import { readTable } from '@theoremkit/io';
import { expect, test } from 'vitest';
import { ValueSplitter } from '../../src/formats/json/value-splitter.js';
import { columnsOf, inChunks, read, refusal } from '../support.js';

it.prop([fc.array(fc.dictionary(fc.string(), fc.jsonValue())), fc.nat(2), fc.integer({ min: 1, max: 40 })])(
  'an array is cut into its elements, wherever the chunks end',
  async (records, indent, size) => {
    const text = JSON.stringify(records, null, indent);
    const pieces = [];
    const splitter = new ValueSplitter(({ bytes }) => pieces.push(JSON.parse(Buffer.from(bytes).toString())));
    for await (const chunk of inChunks(text, size)) splitter.push(chunk);
    splitter.end();
    expect(pieces).toEqual(JSON.parse(text));
  },
);

test.each([
  ['an array of objects', '[{"a":1,"b":"x"},{"b":"y"}]'],
  ['an array of arrays', '[["a","b"],[1,"x"],[null,"y"]]'],
  ['lines of objects', '{"a":1,"b":"x"}\r\n\r\n{"a":null,"b":"y"}'],
  ['lines of arrays', '["a","b"]\n[1,"x"]\n[null,"y"]\n'],
  ['an object of columns', '{"a":[1,null],"b":["x","y"]}'],
  ['a wrapped array', '{"people":[{"a":1,"b":"x"},{"b":"y"}]}'],
  ["pandas' columns", '{"a":{"0":1,"1":null},"b":{"0":"x","1":"y"}}'],
  ["pandas' index", '{"0":{"a":1,"b":"x"},"1":{"a":null,"b":"y"}}'],
  ["pandas' split", '{"columns":["a","b"],"index":[0,1],"data":[[1,"x"],[null,"y"]]}'],
  ["Python's NaN", '{"a":1,"b":"x"}\n{"a":NaN,"b":"y"}'],
  ['comments and trailing commas', '// export\n[{"a":1, /* one } */ "b":"x",},\n{"b":"y"}, // last\n]'],
  ['a code fence', '```json\n[{"a":"1","b":"x"},{"b":"y"}]\n```\n'],
])('reads %s', async (_, text) => {
  expect(await read(inChunks(text, 2))).toEqual({ columns: { a: [1, null], b: ['x', 'y'] }, warnings: '' });
});

test('says what it leaves out of a wrapper', async () => {
  const { columns, warnings } = await read('{"schema":{"fields":[{"name":"a"}]},"data":[{"a":1}]}');
  expect(columns).toEqual({ a: [1] });
  expect(warnings).toMatch(/rows under "data"/);
});

test('reads one object as one row, and always so in JSON Lines', async () => {
  expect((await read('{"a":1,"b":"x"}')).columns).toEqual({ a: [1], b: ['x'] });
  expect((await read('{"a":[1,2]}', { format: 'jsonl' })).columns).toEqual({ a: ['[1,2]'] });
});

test('flattens objects and keeps lists as text', async () => {
  const { columns } = await read(
    '[{"home":null,"ids":[12345678901234567890,"x"]},{"home":{"city":"Oslo"},"__proto__":1}]',
  );
  expect(Object.entries(columns)).toEqual([
    ['ids', ['[12345678901234567890,"x"]', null]],
    ['home.city', [null, 'Oslo']],
    ['__proto__', [null, 1]],
  ]);
});

test('keeps long integers, and with keepText the spelling of numbers', async () => {
  const json = '[{"id":9007199254740993,"x":1.500,"y":"1,5"},{"id":1,"x":-Infinity,"y":"2"}]';
  const columns = { id: ['9007199254740993', '1'], x: [1.5, -Infinity], y: [1.5, 2] };
  expect((await read(json)).columns).toEqual(columns);
  const { table, text } = await readTable(json, { keepText: true });
  expect(columnsOf(table)).toEqual(columns);
  expect(text.values('x')).toEqual(['1.500', '-Infinity']);
});

test.each([
  ['a file that is cut short', '[{"a":1},\n{"a":', /opens on line 2.*cut short/],
  ['an array that never closes', '[{"a":1},\n', /cut short/],
  ['a missing comma', '[{"a":1},\n{"a":1\n"b":2}]', /on line 3 is not valid/],
  ['single quotes', "{'a':1}\n", /line 1 is not valid/],
  ['an open string', '{"a":1}\n{"a":"x}\n{"a":3}', /line 2 has a string with no closing quote/],
  ['a repeated key', '{"a":1}\n{"a":1,"a":2}', /line 2 has the same key twice/],
  ['a dotted key that meets a nested one', '[{"a.b":1,"a":{"b":2}}]', /two fields named "a.b"/],
  ['a row that is a number', '[{"a":1},\n2]', /line 2 has an unexpected "2"/],
  ['rows of two shapes', '[{"a":1},\n[1]]', /mixes objects and arrays.*line 2/],
  ['columns of two lengths', '{"a":[1,2],"b":[1]}', /"b" has 1 value, but "a" has 2/],
  ['two tables', '{"train":[{"a":1}],"test":[{"a":2}]}', /"train", "test"/],
  ['an object of objects', '{"x":{"a":1},"y":{"a":2}}', /either level/],
  ['an empty array', '[]', /no rows/],
])('refuses %s', async (_, text, message) => {
  await expect(readTable(text)).rejects.toMatchObject(refusal('INVALID_FILE', message));
});

test.each([
  ['age', '{"Age":3,"jobs":[{"year":1},{"year":2}]}', [3]],
  ['person.age', '{"person":{"age":3},"home":{"rooms":4}}', [3]],
  ['count', '{"count":2,"items":[{"count":7},{"count":8}]}', [7, 8]],
  ['age', '{"age":[3,4]}', [3, 4]],
])("tells one row from a wrapper by the model's column %s in %s", async (name, text, values) => {
  const { columns } = await read(text, { schema: [{ name, kind: 'numeric' }] });
  expect(Object.values(columns)[0]).toEqual(values);
});

test.each([
  ['columns', '{"job":{"ann":"cook","bo":"vet"},"age":{"ann":30,"bo":null}}'],
  ['index', '{"ann":{"job":"cook","age":30},"bo":{"job":"vet","age":null}}'],
])("reads pandas' %s layout with rows that have names", async (_, text) => {
  expect((await read(text)).columns).toEqual({ c1: ['ann', 'bo'], job: ['cook', 'vet'], age: [30, null] });
});
