import { describe, expect, test } from 'vitest';
import { read, readColumn } from '../support.js';

describe('a column named in categorical', () => {
  test.each([
    ['keeps decimals as written', ['3.1', '3.10', 'NA'], ['3.1', '3.10', null]],
    ['keeps what only looks like a number', ['1e3', '1000', '5%'], ['1e3', '1000', '5%']],
    ['keeps case', ['aB', 'Ab'], ['aB', 'Ab']],
    ['keeps NA among words', ['NA', 'Asia', 'N/A'], ['NA', 'Asia', null]],
    ['keeps dates', ['31/01/24'], ['31/01/24']],
    ['gives numbers where that loses nothing', ['1', '2.5', '?'], [1, 2.5, null]],
    ["gives numbers for pandas' whole codes", ['1.0', '2.0', ''], [1, 2, null]],
  ])('%s', async (_, cells, values) => {
    expect((await readColumn(cells, { categorical: ['X'] })).values).toEqual(values);
  });

  test('keeps the spelling of numbers in JSON, also for a model', async () => {
    const schema = [{ name: 'x', kind: 'categorical', categories: ['3.1', '3.10'] }];
    for (const options of [{ categorical: ['x'] }, { schema }])
      expect((await read('[{"x":3.1},{"x":3.10}]', options)).columns.x).toEqual(['3.1', '3.10']);
  });

  test('keeps whole numbers as text under a schema without categories', async () => {
    const options = { categorical: ['x'], schema: [{ name: 'x', kind: 'categorical' }] };
    expect((await read('x,y\n1.0,a\n2.0,b\n', options)).columns.x).toEqual(['1.0', '2.0']);
  });
});

test('says when two spellings become one number', async () => {
  expect(await readColumn(['3.1', '4', '3.10'])).toEqual({
    values: [3.1, 4, 3.1],
    warnings: expect.stringMatching(/"3.1" on line 2 and "3.10" on line 4.*`categorical`/),
  });
});

test('says when NA was taken for missing, unless the file uses it so among numbers', async () => {
  expect((await read('zone,n\nNA,1\nAsia,2\n')).warnings).toMatch(/"NA", which was taken for missing.*`categorical`/);
  expect((await read('zone,n\nNA,1\nAsia,NA\n')).warnings).toBe('');
});

test.each([
  ['beside decimal points', 'x,pay\n"4,2",1.5\n"30,1",2\n', ['4,2', '30,1']],
  ['with no other decimals', 'x,n\n"2,4",1\n3,2\n', ['2,4', '3']],
  ['beside typed numbers', '[{"x":"2,4"},{"x":3}]', ['2,4', '3']],
  ['among semicolons and decimal points', 'x;pay\n2,4;1.5\n3;2\n', ['2,4', '3']],
])('lists are text %s, unless the comma is the decimal mark', async (_, text, values) => {
  const { columns, warnings } = await read(text);
  expect([columns.x, warnings]).toEqual([values, expect.stringMatching(/may be a list.*`decimal`/)]);
  expect((await read(text, { decimal: ',' })).columns.x[0]).toBe(Number(values[0].replace(',', '.')));
});

test('a list is no evidence of a decimal comma, but a decimal comma elsewhere settles it', async () => {
  expect((await read('x;y\n1,2;1.234\n3;2.345\n')).columns.y).toEqual([1.234, 2.345]);
  expect(await read('x,y\n"1,2","0,75"\n3,1\n')).toEqual({ columns: { x: [1.2, 3], y: [0.75, 1] }, warnings: '' });
});

test('numbers that no list could be stay numbers beside decimal points', async () => {
  expect((await read('v\tpay\n1.2\t58,65\n2.5\t31,05\n')).columns.pay).toEqual([58.65, 31.05]);
});

test('NA is a region among regions, even where it marks gaps among numbers', async () => {
  expect((await read('zone,n\nNA,1\nEMEA,NA\n')).columns).toEqual({ zone: ['NA', 'EMEA'], n: [1, null] });
});

test('IP addresses are text, and billions are not', async () => {
  expect((await readColumn(['192.168.100.200', '10.200.100.101'])).values[0]).toBe('192.168.100.200');
  expect((await readColumn(['1.200.100.200', '3.900.100.101'])).values[0]).toBe(1_200_100_200);
});

test.each([[['£5.00', '£ -  ', '£(2.00)']], [['5,00 €', '-   €', '-2,00 €']], [['5.00', '-', '(2.00)']]])(
  'the dash among the amounts %j is zero',
  async (cells) => {
    expect((await readColumn(cells)).values).toEqual([5, 0, -2]);
  },
);

test('names the flags on numbers, however many, and does not call them gaps', async () => {
  const { warnings } = await readColumn([':', '1.5 p', '2.5 p', '3 e', '4 bp', '5*', '6.5']);
  expect(warnings).toMatch(/carry flags or units, as in "1.5 p"/);
  expect(warnings).not.toMatch(/`missing`/);
});

test('decimals that no double tells apart get a warning', async () => {
  const cells = ['0.25', '0.25000000000000000001'];
  expect((await readColumn(cells)).warnings).toContain('read as one number');
  expect(await readColumn(['0.25', '0.25000000000000000000000', '0.1234567890123456789012'])).toEqual({
    values: [0.25, 0.25, 0.12345678901234568],
    warnings: '',
  });
});
