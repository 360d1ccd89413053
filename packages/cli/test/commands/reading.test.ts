import { expect, test } from 'vitest';
import { inFolder } from '../run.js';

const csv = (header, count, cells) => [header, ...Array.from({ length: count }, (_, i) => cells(i))].join('\n');
/** Sorted by its target, as exports often are. Hours say something, but not all. */
const SORTED = csv(',sex,hours,y', 60, (i) => [i, 'fm'[i % 2], ((7 * i) % 11) + (i < 30 ? 0 : 5), Number(i >= 30)]);
const LEAKY = csv('sex,refund,y', 60, (i) => ['fm'[i % 2], i % 3 ? 0 : i + 1, Number(i % 3 === 0)]);
const FITS = [
  ['tree', []],
  ['rashomon', ['--max-depth', '1']],
  ['fit-fair', ['--protected', 'sex', '--gamma', '0.2']],
  ['fit-fair', ['--protected', 'sex', '--gamma', '0.2', '--model', 'linear']],
  ['fit-robust', ['--protected', 'sex', '--group-noise', '0.1', '--max-gap', '0.5']],
];

test.each(FITS)('%s %j learns from a saved index only on request, and warns of a leak', async (command, flags) => {
  const { run } = inFolder({ 'sorted.csv': SORTED, 'leaky.csv': LEAKY, 'new.csv': 'sex,hours\nf,1\nm,15\n' });
  const fit = (file, ...more) => run(command, file, '--target', 'y', '--save', '@model.json', ...flags, ...more);
  const predict = () => run('predict', '@model.json', '@new.csv', '--json');

  expect((await fit('@sorted.csv')).stderr).toMatch(/"c1" looks like an identifier or a row number.*--features/);
  expect(JSON.parse((await predict()).stdout).predictions).toEqual([0, 1]);
  await fit('@sorted.csv', '--features', 'c1');
  expect((await predict()).stderr).toMatch(/no column "c1"/);
  expect((await fit('@leaky.csv')).stderr).toMatch(/"refund" all but gives "y" away.*--ignore/);
});

test('--categorical keeps codes apart from training to prediction, which reports a new one', async () => {
  const { run } = inFolder({
    'old.csv': csv('clause,y', 12, (i) => [['2.1', '2.10', '2.2'][i % 3], i % 3 === 1 ? 'no' : 'yes']),
    'new.csv': 'clause\n2.10\n2.1\n2.30\n',
  });
  await run('tree', '@old.csv', '--target', 'y', '--categorical', 'clause', '--save', '@model.json');
  const { predictions, warnings } = JSON.parse((await run('predict', '@model.json', '@new.csv', '--json')).stdout);
  expect(predictions).toEqual(['no', 'yes', 'yes']);
  expect(warnings).toEqual([
    expect.stringMatching(/1 of 3 rows, column "clause" has "2.30", which the model never saw/),
  ]);
});

test('a file that is not UTF-8 is refused with a flag that reads it', async () => {
  const { run } = inFolder({ 'old.csv': Buffer.from('town,y\nK\xf6ln,1\nBonn,0\n', 'latin1') });
  const args = ['tree', '@old.csv', '--target', 'y'];
  expect(await run(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining('--encoding windows-1252') });
  expect((await run(...args, '--encoding', 'windows-1252')).stdout).toContain('Köln');
});

test.each([
  ['audit', ['--protected', 'sex', '--outcome', 'y'], []],
  ['audit', ['--protected', 'sex,JOB', '--outcome', 'y', '--where', '`job title` != "x"'], ['job', 'job title']],
  ['noisy-gap', ['--protected', 'sex', '--outcome', 'y', '--group-noise', '0.1'], []],
  ['tree', ['--target', 'y'], ['job', 'job title', 'town']],
  ['tree', ['--target', 'y', '--ignore', 'job title,town'], ['job']],
  ['tree', ['--target', 'y', '--features', 'town'], ['town']],
])('%s %j warns of the rows, and of the columns %j alone', async (command, flags, columns) => {
  const cells = (i) => ['fm'[i % 2], ...Array(3).fill(['vet', 'Vet', 'cook'][i % 3]), Number(i % 5 < 2)];
  const { run } = inFolder({ 'in.csv': `Staff\n${csv('sex,job,job title,town,y', 60, cells)}` });
  const { stderr } = await run(command, '@in.csv', ...flags);
  expect(Array.from(stderr.matchAll(/Column "(.+?)" has categories/g), ([, name]) => name)).toEqual(columns);
  expect(stderr).toMatch(/Skipped 1 line above the table/);
});
