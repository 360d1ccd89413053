import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inFolder, STAFF } from '../run.js';

async function withModel(files = {}) {
  const folder = inFolder({ 'staff.csv': STAFF, ...files });
  await folder.run('tree', '@staff.csv', '--target', 'band', '--features', 'job,age', '--save', '@model.json');
  return folder;
}

test('predict keeps every cell as it was written, and guards spreadsheets', async () => {
  const { run } = await withModel({ 'new.csv': 'code,JOB,age,note\n007,NURSE,35.0,"a, b"\n1.50,pilot,?,=1+1\n' });
  const { stdout, stderr } = await run('predict', '@model.json', '@new.csv');
  expect(stdout.split(/\r?\n/)).toEqual([
    'code,JOB,age,note,prediction',
    '007,NURSE,35.0,"a, b",high',
    expect.stringMatching(/^1\.50,pilot,\?,"?'=1\+1"?,low$/),
    '',
  ]);
  expect(stderr).toContain('--exact-text');
});

test('predict --exact-text takes NURSE for a new category', async () => {
  const { run } = await withModel({ 'new.json': '[{"job":"NURSE","age":35}]' });
  const { stdout } = await run('predict', '@model.json', '@new.json', '--json', '--exact-text', '--probabilities');
  expect(JSON.parse(stdout)).toMatchObject({ predictions: ['low'], classes: ['high', 'low'], probabilities: [[0, 1]] });
});

test('predict keeps an earlier prediction column under another name', async () => {
  const { run, path } = await withModel({ 'new.csv': 'job,age,prediction\ncook,60,stale\n' });
  await run('predict', '@model.json', '@new.csv', '--probabilities', '--output', '@out.csv');
  expect(readFileSync(path('out.csv'), 'utf8').trim().split(/\r?\n/)).toEqual([
    'job,age,prediction_old,probability_high,probability_low,prediction',
    'cook,60,stale,1,0,high',
  ]);
});

test.each([
  [['--to', 'sql'], /\*\/\nCASE\n {2}WHEN .*"age".* < 30 THEN 'low'/],
  [['--to', 'sql', '--dialect', 'postgres'], /^\(SELECT CASE\n {2}WHEN x2_age < 30 THEN 'low'/],
  [['--to', 'sql', '--dialect', 'mysql', '--table', 't', '--probabilities'], /AS `probability_low`,.*FROM `t`;\n$/s],
  [['--to', 'python', '--missing', 'unknown,-1'], /^def predict\(row\):$.*"unknown", "-1"/ms],
  [['--to', 'sql', '--table', 'main.staff'], /\*\/\nSELECT \*,.* AS prediction\nFROM "main"."staff";\n$/s],
  [['--to', 'js'], /^export function predict\(row\)/],
  [['--to', 'svg'], /^<svg xmlns=/],
  [['--to', 'dot'], /^digraph tree/],
  [['--to', 'rules'], /^if age < 30 then band: low/],
])('export %j', async (flags, pattern) => {
  const { run } = await withModel();
  expect((await run('export', '@model.json', ...flags)).stdout).toMatch(pattern);
});

test.each([
  [['predict', '@staff.csv', '@model.json'], /staff\.csv: This was not saved by theoremkit/],
  [['predict', '@other.json', '@staff.csv'], /not a model that this version knows/],
  [['predict', '@model.json', '@words.csv'], /line 2/i],
  [['predict', '@model.json', '@staff.csv', '--output', '@staff.csv'], /would overwrite/],
  [['export', '@model.json', '--to', 'pdf'], /sql, js, python, svg, dot, rules/],
  [['export', '@model.json', '--to', 'js', '--table', 't'], /--table needs --to sql/],
  [['export', '@model.json', '--to', 'python', '--dialect', 'mysql'], /--dialect needs --to sql/],
  [['export', '@model.json', '--to', 'svg', '--probabilities'], /--probabilities needs --to sql, js or python/],
  [['export', '@model.json', '--to', 'sql', '--probabilities'], /they need a --table/],
])('%j exits with 2 and says why', async (args, message) => {
  const { run } = await withModel({ 'other.json': '{"format":"theoremkit/x"}', 'words.csv': 'job,age\ncook,old\n' });
  expect(await run(...args)).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
});
