import { fc, it } from '@fast-check/vitest';
import { readTable } from '@theoremkit/io';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { RowScanner } from '../../src/formats/csv/row-scanner.js';
import { inChunks, read, refusal } from '../support.js';

const cell = fc.string({ unit: fc.constantFrom(...'ab1é,;|\t"\n\r '), maxLength: 6 }).map((text) => text.trim());
const rows = fc.array(fc.array(cell, { minLength: 2, maxLength: 4 }), { minLength: 1 });
const dialect = fc.record({
  delimiter: fc.constantFrom(...',;|\t'),
  newline: fc.constantFrom('\n', '\r\n', '\r'),
  quotes: fc.boolean(),
});

it.prop([rows, dialect, fc.integer({ min: 1, max: 30 })])(
  'splits rows as Papa Parse does, wherever the chunks end',
  async (cells, chosen, size) => {
    const text = Papa.unparse(cells, chosen);
    const scanner = new RowScanner(chosen.delimiter);
    const scanned = [];
    await scanner.scan(inChunks(text, size), () => scanned.push(scanner.texts()));
    expect(scanned).toEqual(Papa.parse(text, chosen).data);
  },
);

test.each([
  ['semicolons and decimal commas', 'job;pay\ncook;1,5\nvet;2\n'],
  ['tabs', 'job\tpay\ncook\t1.5\nvet\t2'],
  ['bars', 'job|pay\ncook|1.5\nvet|2\n'],
  ['runs of spaces', '  job   pay\n cook   1.5 \n  vet\t2\n'],
  ['spaces and decimal commas', 'job  pay\ncook 1,5\nvet  2,0\n'],
  ['mixed line ends', 'job,pay\rcook,1.5\r\nvet,2\n'],
  ['padding around quotes', '"job" , "pay"\n "cook" , 1.5\nvet , "2" \n'],
  ['a sep= line', 'sep=^\r\njob^pay\r\ncook^1.5\r\nvet^2\r\n'],
  ['blank lines', '\n\njob,pay\n  \ncook,1.5\n\nvet,2\n\n'],
  ['a delimiter after every row', 'job,pay,\ncook,1.5,\nvet,2,\n'],
  ['a delimiter after the header alone', 'job,pay,\ncook,1.5\nvet,2\n'],
  ['a delimiter after the data alone', 'job,pay\ncook,1.5,\nvet,2,\n'],
  ['the end mark of DOS', 'job,pay\r\ncook,1.5\r\nvet,2\r\n\x1a'],
])('reads %s', async (_, text) => {
  expect(await read(text)).toEqual({ columns: { job: ['cook', 'vet'], pay: [1.5, 2] }, warnings: '' });
});

test.each([
  ['names with spaces', 'full name\nAnn Lee\nBob Ray\n', { 'full name': ['Ann Lee', 'Bob Ray'] }],
  ['decimal commas', 'price\n1,5\n2,25\n3\n', { price: [1.5, 2.25, 3] }],
  ['a stray semicolon', 'note\nok\nfine; thanks\nok\nno\n', { note: ['ok', 'fine; thanks', 'ok', 'no'] }],
  ['a bracketed name', '[id]\n1\n', { '[id]': [1] }],
])('reads one column of %s', async (_, text, columns) => {
  expect(await read(text)).toEqual({ columns, warnings: '' });
});

test('tells the delimiter from the same character inside cells', async () => {
  expect((await read('1,5;2,5\n3,5;4,5\n', { header: false })).columns).toEqual({ c1: [1.5, 3.5], c2: [2.5, 4.5] });
  expect((await read('1,x,a|b\n2,y,c|d\n', { header: false })).columns.c3).toEqual(['a|b', 'c|d']);
  expect((await read('name, first;age\nDoe, J;3\n')).columns).toEqual({ 'name, first': ['Doe, J'], age: [3] });
});

test('says when it splits what may be one column of phrases', async () => {
  const text = 'full legal name\nAnn Marie Lee\nBob Jo Ray\n';
  expect((await read(text)).warnings).toMatch(/split at their spaces.*`delimiter` tab/);
  expect(await read(text, { delimiter: 'tab' })).toEqual({
    columns: { 'full legal name': ['Ann Marie Lee', 'Bob Jo Ray'] },
    warnings: '',
  });
});

test.each(['% about\n'.repeat(900), ''])('says that ARFF is ARFF', async (comments) => {
  const text = `${comments}@RELATION pets\n\n@ATTRIBUTE legs NUMERIC\n@DATA\n4\n`;
  await expect(readTable(text)).rejects.toMatchObject(refusal('INVALID_FILE', /ARFF/));
});

test('takes a named delimiter', async () => {
  expect((await read('a b\nx y\n', { delimiter: 'space' })).columns).toEqual({ a: ['x'], b: ['y'] });
  expect((await read('a,b\nx,y\n', { format: 'tsv' })).columns).toEqual({ 'a,b': ['x,y'] });
});

test('keeps quotes that do not wrap a cell', async () => {
  expect((await read('a\tb\n5" disk\t"Jaws" and sequels\n')).columns).toEqual({
    a: ['5" disk'],
    b: ['"Jaws" and sequels'],
  });
});

test.each([
  ['a short row', 'a,b,c\n"x\ny",2,3\n4,5\n6,7,8\n', /line 4 has 2 cells, but the header has 3/],
  ['a short last row', 'a,b\n1,2\nx', /line 3 has 1 cell/],
  ['a long row', 'a,b\n1,2\n3,4,5\n', /line 3 has 3 cells.*quotes/],
  ['a short header', 'a,b\n1,2,3\n4,5,6\n', /line 2 has 3 cells/],
  ['a stray comma before an empty last cell', 'a,b,c\n1,x,\n2,y,z,\n3,w,\n', /line 3 has 4 cells/],
  ['a lone cell between rows', 'a,b\n1,2\n\nnote\n3,4\n', /line 4 has 1 cell/],
  ['a short row among spaces', 'a b c\n1 2 3\n4 5\n6 7 8\n', /line 3 has 2 cells/],
  ['an open quote', 'a,b\n1,2\n3,"x\n4,5\n', /opens on line 3 and never closes/],
  ['an open quote among semicolons', 'a;b\n1;2\n3;"x\n4;5\n', /opens on line 3/],
  ['a quote that swallows rows', 'a,b\n1,"x\n2,"y"\n', /line 2 has text after its closing quote/],
  ['backslash escapes', 'a,b\n1,"say \\"hi\\" now"\n', /line 2.*write a quote as ""/],
])('refuses %s, with its line', async (_, text, message) => {
  await expect(readTable(text)).rejects.toMatchObject(refusal('INVALID_FILE', message));
});

test.each([
  ['bus route', 'Bus route\nLine 5\nLine 7\n', ['Line 5', 'Line 7']],
  ['city', 'city\nParis, France\nRome, Italy\n', ['Paris, France', 'Rome, Italy']],
  [
    'genres',
    'genres\nAction|War\nComedy|War\nAction|Crime\nWar\n',
    ['Action|War', 'Comedy|War', 'Action|Crime', 'War'],
  ],
  ['job', 'Job\njob,age\ncook,3\nvet,4\n', ['cook', 'vet']],
])("finds %s, a model's only column", async (name, text, values) => {
  const { table } = await readTable(text, { schema: [{ name, kind: 'categorical' }] });
  expect(table.values(name)).toEqual(values);
});
