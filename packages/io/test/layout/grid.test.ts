import { expect, test } from 'vitest';
import { read } from '../support.js';

const HEADER = 'job,age,pay,town\n';
const ROWS = 'cook,30,1.5,Oslo\nvet,40,2,Rome\n';
const COLUMNS = { job: ['cook', 'vet'], age: [30, 40], pay: [1.5, 2], town: ['Oslo', 'Rome'] };

test.each([
  ['a title', `Staff report\n${HEADER}${ROWS}`, /1 line above the table, from "Staff report"/],
  ['a padded title', `Staff,,,\n,,,\n${HEADER}${ROWS}`, /2 lines above/],
  ['comments', `# made by: Ann, Bob\n# v2\n${HEADER}${ROWS}`, /2 lines above/],
  ['comments as wide as the table', `# by Ann, Bob, Cy, Di\n# 1, 2, 3, 4\n${HEADER}${ROWS}`, /2 lines above/],
  ['export details', `Exported,2024-01-02\nRows,2\n\n${HEADER}${ROWS}`, /3 lines above/],
  ['names of column groups', `job,Numbers,,\n,age,pay,town\n${ROWS}`, /1 line above/],
  ['units', `${HEADER},years,EUR,\n${ROWS}`, /labels or units, from line 2/],
  ['units of pure numbers', `${HEADER},-,-,\n${ROWS}`, /labels or units, from line 2/],
  ['a total', `${HEADER}${ROWS}Total,,3.5,\n`, /line 4, "Total", which adds up/],
  ['a note', `${HEADER}${ROWS}\nSource: payroll\n`, /line 5: "Source: payroll"/],
  ['a padded note', `${HEADER}${ROWS},,,\nSource: payroll,,,\n`, /line 5: "Source: payroll"/],
  ["a database's row count", `${HEADER}${ROWS}(2 rows)\n`, /line 4/],
  ['a code fence', `\`\`\`csv\n${HEADER}${ROWS}\`\`\`\n`, /line 5/],
  ['a repeated header', HEADER + ROWS.replace('\n', `\n\ufeff${HEADER}`), /1 repeat of the header, from line 3/],
  ['a row with no values', HEADER + ROWS.replace('\n', '\n,,,\n'), /1 row with no values, from line 3/],
  ['last rows with no values', `${HEADER}${ROWS},,,\n,,,\n`, /2 rows with no values, from line 4/],
  ["Markdown's rule", `|job|age|pay|town|\n|---|--:|---|---|\n|cook|30|1.5|Oslo|\n|vet|40|2|Rome|\n`, /line 2/],
])('skips %s, and says so', async (_, text, warning) => {
  expect(await read(text)).toEqual({ columns: COLUMNS, warnings: expect.stringMatching(warning) });
});

test.each([
  ['a sparse first row', 'job,age\ncook,unknown\nvet,3\nvet,4\n', 3],
  ['a first row of gaps', 'a,b\nN,N\n1,2\n3,4\n', 3],
  ['a first row of points', 'a,b,c\n.,.,\n1,2,x\n3,4,y\n', 3],
  ['a first row of bounds', 'a,b\n<5,<10\n11,12\n13,14\n', 3],
  ['a first row whose words come again', 'a,b\nlow,high\n1,2\n3,4\n5,6\nlow,high\n', 5],
  ['a header that begins like a comment', '# of rooms,rent\n1,500\n2,700\n', 2],
  ['a category called Total', 'loss,cars\nTotal,1\nPartial,1\nTotal,2\n', 3],
  ['a last row that only repeats a value', 'op,flag\nmean,0\nmax,1\nsum,1\n', 3],
  ['a sparse last row', `${HEADER}${ROWS}head cook,,,\n`, 3],
  ['a company called Total', 'firm,sales\nShell,3\nBP,2\nTotal,4\n', 3],
  ['text under a header that lacks a name', ',job\nann,cook\nbob,vet\n', 2],
])('keeps %s', async (_, text, rowCount) => {
  expect(Object.values((await read(text)).columns)[0]).toHaveLength(rowCount);
});

test('skipRows counts lines whatever they hold, and ends the guessing', async () => {
  expect(await read(`"odd,title\r\n\r\n${HEADER}${ROWS}`, { skipRows: 2 })).toEqual({ columns: COLUMNS, warnings: '' });
  expect((await read(`${HEADER},years,EUR,\n${ROWS}`, { skipRows: 0 })).columns.age).toEqual(['years', '30', '40']);
});

test('with no header, names columns by position and skips only a lone title', async () => {
  const { columns } = await read('|1x3 Cross validator\n25, , \n38, a, 2\n', { header: false });
  expect(columns).toEqual({ c1: [25, 38], c2: [null, 'a'], c3: [null, 2] });
});

test.each([ROWS, 'x,o,b\nx,b,b\no,o,x\n'])('warns that the first row of %j is data, unless told', async (text) => {
  expect((await read(text)).warnings).toMatch(/line 1 look like data.*`header`/);
  expect((await read(text, { header: true })).warnings).toBe('');
});

test('takes years for names', async () => {
  expect((await read('land,2020,2021\nPeru,1,2\n')).warnings).toBe('');
});

test('keeps columns with the same name or none, and reports their new names', async () => {
  const { columns, warnings } = await read('score,score,score_2,,empty\n1,2,3,4,\n');
  expect(columns).toEqual({ score: [1], score_3: [2], score_2: [3], c4: [4], empty: [null] });
  expect(warnings).toBe('Renamed column 2 (another "score") to "score_3", column 4 (no name) to "c4".');
});
