import { readTable } from '@theoremkit/io';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fixture, read, refusal, STAFF } from '../support.js';

const REPORT = fixture('report.xlsx');

function withRow(xml) {
  const parts = unzipSync(REPORT);
  const path = 'xl/worksheets/sheet3.xml';
  return zipSync({ ...parts, [path]: strToU8(strFromU8(parts[path]).replace('</sheetData>', `${xml}</sheetData>`)) });
}

test('finds the table past a cover sheet, a hidden sheet, a title, a total and a footnote', async () => {
  const { columns, warnings } = await read(REPORT);
  expect(columns).toEqual(STAFF);
  expect(warnings.split('\n')).toEqual([
    expect.stringMatching(/Read the sheet "Staff".*`sheet`/),
    expect.stringMatching(/Skipped 3 rows above the table/),
    expect.stringMatching(/row 10: "Source: payroll"/),
    expect.stringMatching(/row 8, "Total"/),
  ]);
});

test.each(['lookup', 2, '2'])('takes the sheet %j', async (sheet) => {
  expect(await read(REPORT, { sheet })).toEqual({ columns: { code: ['a'], rate: [2] }, warnings: '' });
});

test('lists the sheets when the one asked for is not there', async () => {
  await expect(readTable(REPORT, { sheet: 'Pay' })).rejects.toMatchObject(
    refusal('INVALID_OPTION', /"Notes", "Lookup", "Staff"/),
  );
});

test('never takes the point in a stored number for a thousands separator', async () => {
  expect((await read(REPORT, { decimal: ',' })).columns.pay).toEqual(STAFF.pay);
});

test('reports errors, formulas with no result and merged cells, and keeps a time of day as text', async () => {
  const { columns, warnings } = await read(fixture('doubts.xlsx'));
  expect(columns).toEqual({ team: ['a', 'a'], ratio: [null, 2], sum: [null, 3], start: ['09:30:00', '17:05:10'] });
  for (const doubt of [
    /"#DIV\/0!" on row 2/,
    /1 formula with no calculated result, from cell C2/,
    /merged across rows/,
  ])
    expect(warnings).toMatch(doubt);
});

test.each([
  ['<row r="1000000"><c r="ZZ1000000"><v>1</v></c></row>', /50,000,000 cells/],
  ['<row r="4000000000"/>', /20,000,000 rows/],
])('refuses a sheet that %s would blow up', async (xml, message) => {
  await expect(readTable(withRow(xml))).rejects.toMatchObject(refusal('LIMIT_EXCEEDED', message));
});

test('refuses a workbook whose content does not match its checksum', async () => {
  const stored = Buffer.from(zipSync(unzipSync(REPORT), { level: 0 }));
  stored.write('<v>99', stored.indexOf('<v>31'));
  await expect(readTable(stored)).rejects.toMatchObject(refusal('INVALID_FILE', /damaged.*checksum/));
});

test('refuses another kind of zip archive', async () => {
  await expect(readTable(zipSync({ 'a.csv': strToU8('a\n1') }))).rejects.toMatchObject(
    refusal('INVALID_FILE', /Unpack it/),
  );
});

test.each(['A{}{}{}20', 'A2e9', 'a20'])('refuses the cell address %s', async (address) => {
  await expect(readTable(withRow(`<row><c r="${address}"><v>1</v></c></row>`))).rejects.toMatchObject(
    refusal('INVALID_FILE', /malformed address/),
  );
});

test.each(['types-1900.xlsx', 'types-1904.xlsx', 'types-iso.xlsx'])('%s keeps its types in any zone', async (name) => {
  vi.stubEnv('TZ', 'America/New_York');
  onTestFinished(() => vi.unstubAllEnvs());
  const { columns, warnings } = await read(fixture(name));
  expect(columns).toEqual({
    worked: [37.5, 0.25],
    start: ['09:30:00', '00:00:00'],
    seen: [new Date('1961-03-10T02:30:10Z'), new Date(name.includes('1904') ? '1904-01-02' : '1900-01-15')],
    clause: ['2.1', '2.10'],
    surname: ['Null', 'Lee'],
  });
  expect(warnings).toMatch(/durations, which were read as hours/);
});

test('tells formulas that were never calculated from a result of 0', async () => {
  const { columns, warnings } = await read(fixture('formulas.xlsx'));
  expect(columns).toEqual({ n: [1, 2], twice: [null, null], less: [0, 1] });
  expect(warnings).toMatch(/2 formulas with no calculated result, from cell B2/);

  // A spreadsheet that has calculated them no longer asks for it.
  const parts = unzipSync(fixture('formulas.xlsx'));
  parts['xl/workbook.xml'] = strToU8(strFromU8(parts['xl/workbook.xml']).replace('fullCalcOnLoad="1"', ''));
  expect((await read(zipSync(parts))).columns.twice).toEqual([0, 0]);
});

test('reads a workbook whose parts are at the root of the archive', async () => {
  const moved = Object.entries(unzipSync(REPORT)).map(([path, part]) => [path.replace('xl/', ''), part]);
  expect((await read(zipSync(Object.fromEntries(moved)))).columns).toEqual(STAFF);
});
