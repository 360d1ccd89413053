import { readTable } from '@theoremkit/io';
import { expect, test } from 'vitest';
import { read, refusal } from '../support.js';

const ROWS = 'cook,30,1\nvet,40,0\ncook,50,0\nvet,60,1\n';
const VALUES = [
  ['cook', 'vet', 'cook', 'vet'],
  [30, 40, 50, 60],
  [1, 0, 0, 1],
];
const IMPORT_IDS = ['a', 'b', 'c'].map((id) => `"{""ImportId"":""${id}""}"`).join();

test.each([
  ["Qualtrics' questions and ids", `Q1,Q2,Q3\nJob,2,Paid\n${IMPORT_IDS}\n`, ['Q1', 'Q2', 'Q3']],
  ['questions alone', 'Q1,Q2,Q3\nYour job,Your age,Are you paid?\n', ['Q1', 'Q2', 'Q3']],
  ['labels and then units', 'job,age,n\nOccupation,Age at entry,Children\n,years,count\n', ['job', 'age', 'n']],
  ["SurveyMonkey's answers", 'Job,Rate us,\nResponse,Speed,Price\n', ['Job', 'Rate us - Speed', 'Rate us - Price']],
  ["pandas' levels", ',age,age\n,max,flag\njob,,\n', ['job', 'age - max', 'age - flag']],
  ["pandas' levels in a sheet", ',age,kids\n,max,max\njob,,\n', ['job', 'age', 'kids']],
  ['notes above years', 'Source,Us\nUpdated,2024-01-15\n\njob,2020,2021\n', ['job', '2020', '2021']],
  ['notes that a spreadsheet padded', 'Report,Hiring,\nBy,Ann,\n,,\njob,age,n\n', ['job', 'age', 'n']],
  ['more notes than rows', `${'key,value\n'.repeat(9)}\njob,age,n\n`, ['job', 'age', 'n']],
  ['notes wider than the table', 'lat,lon,height,zone\n52,13,38,GMT\n\njob,age,n\n', ['job', 'age', 'n']],
])('reads a header with %s', async (_, header, names) => {
  const { table, warnings } = await readTable(header + ROWS);
  expect([table.names, table.names.map((name) => table.values(name))]).toEqual([names, VALUES]);
  expect(warnings).toEqual([expect.stringMatching(/`(headerRows|skipRows)`/)]);
});

test('puts their groups before names that repeat', async () => {
  const { table } = await readTable(',Before,,After,\njob,pay,age,pay,rank\ncook,1,30,2,4\n');
  expect(table.names).toEqual(['job', 'Before - pay', 'age', 'After - pay', 'rank']);
});

test('joins no title that asks a question to the names', async () => {
  const { table } = await readTable('Survey,Who is paid?,,\njob,age,n,town\ncook,30,1,Rome\n');
  expect(table.names).toEqual(['job', 'age', 'n', 'town']);
});

test('joins no title to names that it does not tell apart', async () => {
  expect((await readTable('Made by,Ann,,\njob,n,age,n\ncook,1,30,2\n')).table.names).toEqual([
    'job',
    'n',
    'age',
    'n_2',
  ]);
});

test('takes no table for notes above a summary, and says where that starts', async () => {
  await expect(readTable(`job,age,n\n${ROWS}\na,b,c,d\n1,2,3,4\n`)).rejects.toMatchObject(
    refusal('INVALID_FILE', /set `skipRows` 6/),
  );
});

test.each(['pilot,not given,unknown', 'Blank,<0.1,ND', 'Response,,1', 'Why not?,none,0'])(
  'keeps the first row %j',
  async (row) => {
    expect((await read(`job,age,n\n${row}\n${ROWS}`)).columns.job).toHaveLength(5);
  },
);

test('keeps a first row of rare categories, and names headerRows if no number would give labels away', async () => {
  const rare = await read(`sex,job,town,age\nx,pilot,Oslo,unknown\n${'f,vet,Rome,30\n'.repeat(9)}`);
  expect(rare.columns.sex).toHaveLength(10);
  const { columns, warnings } = await read(`v1,v2\nGender,Hired\n${'f,yes\nm,no\n'.repeat(9)}`);
  expect([columns.v1.length, warnings]).toEqual([19, expect.stringMatching(/line 2.*`headerRows` 2/)]);
});

test('says where a table starts that has notes right above it', async () => {
  await expect(readTable('Report,Hiring\nBy,Ann\njob,sex,town\nvet,f,Rome\ncook,m,Oslo\n')).rejects.toMatchObject(
    refusal('INVALID_FILE', /set `skipRows` 2/),
  );
});

test('names headerRows where a row may be labels, and obeys it', async () => {
  const text = 'who,age\nName,Years\nAnn,30\nBo,40\n';
  expect((await read(text)).warnings).toMatch(/set `headerRows` 2/);
  expect(await read(text, { headerRows: 2 })).toEqual({ columns: { who: ['Ann', 'Bo'], age: [30, 40] }, warnings: '' });
  expect((await read(`job,age,n\n,years,count\n${ROWS}`, { headerRows: 1 })).columns.age[0]).toBe('years');
});

test.each([
  ["R's write.table", '"job" "age"\n"3" "cook" 30\n"7" "vet" 40\n', {}],
  ['the same without quotes', 'job age\n1 cook 30\n2 vet 40\n', {}],
  ['pandas with no label for its index', 'job,age\n0,cook,30\n1,vet,40\n', {}],
  ['rows with names', '"job","age"\n"Ann L","cook",30\n"Bo","vet",40\n', { c1: ['Ann L', 'Bo'] }],
])('reads the short header of %s', async (_, text, rowNames) => {
  expect(await read(text)).toEqual({
    columns: { ...rowNames, job: ['cook', 'vet'], age: [30, 40] },
    warnings: expect.stringMatching(/one cell short/),
  });
});

test.each(['a\tb\n1\t5\t6\n2\t7\t8\n3\t9\t9\n', 'a b\n1 5 6\n2 7 8\n3 9 9\n', 'a\tb\nx\t5\t6\ny\t7\t8\nz\t9\t9\n'])(
  'reads the short header of %j, where no comma may be a decimal mark',
  async (text) => {
    expect((await read(text)).columns).toMatchObject({ a: [5, 7, 9], b: [6, 8, 9] });
  },
);

test.each(['who,age\nLee,Ann,30\nRay,Bo,40\n', 'id,who\n1,Lee,Ann\n2,Ray,Bo\n', 'day,price\n1,2,50\n2,3,75\n'])(
  'asks whether the rows of %j have names or a stray comma',
  async (text) => {
    await expect(readTable(text)).rejects.toMatchObject(refusal('INVALID_FILE', /quotes.*set `header`/));
    expect((await readTable(text, { header: true })).table.rowCount).toBe(2);
  },
);

test.each([
  ["Excel's", 'N Total,,3', 'S Total,,9', 'Grand Total,,12'],
  ['counts', 'N Count,,2', 'S Count,,2', 'Grand Count,,4'],
  ['unnamed', 'Subtotal,,3', 'Subtotal,,9', 'Total,,12'],
])('skips %s subtotals', async (_, north, south, all) => {
  const { columns, warnings } = await read(`zone,job,n\nN,a,1\nN,b,2\n${north}\nS,a,4\nS,b,5\n${south}\n${all}\n`);
  expect([columns.n, warnings]).toEqual([[1, 2, 4, 5], expect.stringMatching(/from line 4.*subtotals/)]);
});

test('keeps rows with one sign of a subtotal, with a warning, and rows with none', async () => {
  const doubtful = await read('zone,job,n\nN,a,1\nN,b,2\nN,Total,3\nS,a,4\n');
  expect([doubtful.columns.n, doubtful.warnings]).toEqual([[1, 2, 3, 4], expect.stringMatching(/"Total".*subtotals/)]);
  const plain = await read('test,n\nIron,1\nSubscriber count,5\nTotal protein,2\nZinc,4\n');
  expect([plain.columns.n, plain.warnings]).toEqual([[1, 5, 2, 4], '']);
});

test.each([
  'Platelet,5,H\nPlatelet count,250,\nIron,7,L\n',
  'Good,1,ok\nGood,1,ok\nAverage,2,\n',
  'Pen,1,a\nInk,1,a\nInk Total,7,\n',
])('takes no row of %j for a subtotal', async (rows) => {
  expect((await read(`name,n,note\n${rows}${rows}`)).columns.n).toHaveLength(6);
});
