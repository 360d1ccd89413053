import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inFolder } from '../run.js';

// Equal groups that are hired at 20% and 60%, after a fifth of the sexes were flipped.
const lines = (counts) =>
  Object.entries(counts)
    .flatMap(([line, count]) => Array(count).fill(line))
    .join('\n');
const FILES = {
  'jobs.csv': `sex,hired\n${lines({ 'f,in': 140, 'f,out': 360, 'm,in': 260, 'm,out': 240 })}`,
  'matrix.csv': 'true,m,F\nf,0.2,0.8\nm,0.8,0.2',
  'checked.csv': `real,sex\n${lines({ 'f,f': 40, 'f,m': 10, 'm,f': 10, 'm,m': 40 })}`,
};
const ARGS = ['noisy-gap', '@jobs.csv', '--protected', 'sex', '--outcome', 'hired', '--positive', 'in'];

test('every way to write the noise finds the true gap', async () => {
  const { run, path } = inFolder(FILES);
  const forms = [
    ['0.2'],
    ['20%'],
    ['0.15..0.25'],
    ['f=0.2, m=0.1..0.3'],
    [`epsilon:${Math.log(4)}`],
    [`matrix:${path('matrix.csv')}`],
    ['verified:real', '--verified', '@checked.csv'],
  ];
  for (const form of forms) {
    const { stdout } = await run(...ARGS, '--json', '--group-noise', ...form);
    expect(JSON.parse(stdout), form[0]).toMatchObject({
      gap: expect.closeTo(0.4, 9),
      observedGap: expect.closeTo(0.24, 9),
      rows: 1000,
    });
  }
});

test('label noise is that of the outcome, or of the truth if there is one', async () => {
  const { run } = inFolder(FILES);
  const gapWith = async (...more) =>
    JSON.parse((await run(...ARGS, '--group-noise', '0.2', '--label-noise', '0.1', '--json', ...more)).stdout).gap;
  expect(await gapWith()).toBeCloseTo(0.5, 9);
  expect(await gapWith('--truth', 'hired = "in"')).toBeCloseTo(0.4, 9);
});

test('--max-gap sets the exit code by the whole interval, and the report is written', async () => {
  const { run, path } = inFolder(FILES);
  const codes = [];
  for (const limit of ['0.6', '0.1', '0.4'])
    codes.push((await run(...ARGS, '--group-noise', '0.2', '--max-gap', limit, '--html', '@r.html')).code);
  expect(codes).toEqual([0, 1, 3]);
  expect(readFileSync(path('r.html'), 'utf8')).toMatch(/Undecided.*<svg/s);
});

test('a filter on the noisy column gets a warning', async () => {
  const { stderr } = await inFolder(FILES).run(...ARGS, '--group-noise', '0.2', '--where', 'sex != "x"');
  expect(stderr).toMatch(/--where picks rows by the noisy "sex"/);
});

test.each([
  [['lots'], /must look like 0.3/],
  [['f=0.1,m'], /must look like 0.3/],
  [['f=0.1,f=0.2'], /two rates/],
  [['30'], /--group-noise: The flip rate must be a number from 0 to 1, got 30/],
  [['0.5'], /--group-noise has a singular matrix/],
  [['0.2', '--measure', 'equalized-odds'], /needs --truth/],
  [['0.2', '--verified', '@checked.csv'], /--verified does not apply/],
  [['verified:real', '--verified', '@checked.csv', '--html', '@checked.csv'], /would overwrite an input/],
])('--group-noise %j is refused', async (more, message) => {
  expect(await inFolder(FILES).run(...ARGS, '--group-noise', ...more)).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});
