import { expect, onTestFinished, test, vi } from 'vitest';
import { read, readColumn } from '../support.js';

test.each([
  ['2024-01-31', '2024-01-31'],
  ['2024/1/31', '2024-01-31'],
  ['31/01/2024', '2024-01-31'],
  ['1/31/2024 12:05 AM', '2024-01-31T00:05Z'],
  ['01.02.2024 9:30', '2024-02-01T09:30Z'],
  ['31 Jan 2024', '2024-01-31'],
  ['Wednesday, January 31st, 2024', '2024-01-31'],
  ['2024-01-31T23:59:59.123456+0530', '2024-01-31T18:29:59.123Z'],
  ['2024-01-31 10:00:00 UTC', '2024-01-31T10:00Z'],
])('reads %s', async (text, iso) => {
  expect(await readColumn([text])).toEqual({ values: [new Date(iso)], warnings: '' });
});

test.each(['2023-02-29', '2024-13-01', '1.2.10', '12:30', 'May'])('keeps %s as text', async (text) => {
  expect((await readColumn([text])).values).toEqual([text]);
});

test('does not guess the order of day and month', async () => {
  expect(await readColumn(['01/02/2024'])).toEqual({
    values: ['01/02/2024'],
    warnings: expect.stringMatching(/line 2.*`dateOrder`/),
  });
});

test('another row, another column or the option settles the order', async () => {
  const [february, january] = [new Date('2024-02-01'), new Date('2024-01-02')];
  expect((await readColumn(['01/02/2024', '13/02/2024'])).values[0]).toEqual(february);
  expect((await read('a,b\n01/02/2024,12/31/2024\n')).columns.a).toEqual([january]);
  expect((await readColumn(['01/02/2024'], { dateOrder: 'mdy' })).values).toEqual([january]);
  expect((await readColumn(['24/02/01'], { dateOrder: 'ymd' })).values).toEqual([february]);
});

test.each([
  ['date_of_birth', [2020, 1933, 1960, 1969]],
  ['expected_birth', [2020, 2033, 2060, 1969]],
  ['signed', [2020, 2033, 1960, 1969]],
  ['maturity', [2020, 2033, 2060, 1969]],
])('gives two-digit years under %s their likeliest century, and says so', async (name, years) => {
  vi.useFakeTimers({ now: new Date('2027-06-01'), toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const { columns, warnings } = await read(`${name}\n31-Jan-20\n31-Jan-33\n31-Jan-60\n31-Jan-69\n`);
  expect(columns[name]).toEqual(years.map((year) => new Date(`${year}-01-31`)));
  expect(warnings).toMatch(/two-digit years/);
});

test('keeps a forecast with two-digit years in order', async () => {
  const { values } = await readColumn(['31/01/30', '31/01/45']);
  expect(values).toEqual([new Date('2030-01-31'), new Date('2045-01-31')]);
});

test('names the cell that keeps a column from being dates', async () => {
  expect((await readColumn(['2024-01-31', 'soon'])).warnings).toMatch(/dates but also "soon" on line 3/);
  expect((await readColumn(['13/01/2024', '01/13/2024'])).warnings).toMatch(/line 3.*one order/);
});

test('reports a two-digit year below full ones', async () => {
  expect((await readColumn(['31/01/2024', '31/01/50'])).warnings).toMatch(/two-digit years.*"31\/01\/50" on line 3/);
});
