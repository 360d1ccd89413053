import { readFileSync } from 'node:fs';
import { createRandom } from '@theoremkit/core';
import { expect, test } from 'vitest';
import { inFolder } from '../run.js';

/** Pay rises with skill and with hours, and men work longer hours. `real` is the true sex of every fourth row. */
function staff(seed, flip) {
  const random = createRandom(seed);
  const rows = Array.from({ length: 2000 }, (_, i) => {
    const [male, skill] = [i % 8 < 4, random.integer(100)];
    const hours = 10 * male + random.integer(30);
    const [sex, high] = [male, skill + 2 * hours > 90].map((truth) => truth !== random.float() < flip);
    return [skill, hours, 'fm'[+sex], i % 4 ? '' : 'fm'[+male], high ? 'high' : 'low'];
  });
  return ['skill,hours,sex,real,pay', ...rows].join('\n');
}

const FILES = { 'noisy.csv': staff(1, 0.1), 'clean.csv': staff(2, 0) };
const ARGS = [
  'fit-robust',
  '@noisy.csv',
  '--target',
  'pay',
  '--positive',
  'high',
  '--protected',
  'sex',
  '--label-noise',
  '0.1',
];
const KNOWN = [...ARGS, '--group-noise', '0.1', '--ignore', 'real'];

test('a model is fitted, tested, saved, and then predicts and exports without the groups', async () => {
  const { run, path } = inFolder({ ...FILES, 'new.csv': 'hours,skill\n20,95\n20,5' });
  const { code, stdout } = await run(
    ...KNOWN,
    '--max-gap',
    '0.02',
    '--test',
    '@clean.csv',
    '--clean-test',
    '--save',
    '@m.json',
    '--html',
    '@r.html',
    '--json',
  );
  const result = JSON.parse(stdout);
  expect([code, result.feasible, result.test.fair, result.test.labelNoise]).toEqual([3, true, null, null]);
  expect(result.test.gap).toBeLessThan(0.07);
  expect(result.test.accuracy).toBeGreaterThan(0.8);
  expect((await run('predict', '@m.json', '@new.csv')).stdout).toMatch(/20,95,high\s+20,5,low/);
  expect((await run('export', '@m.json', '--to', 'sql')).stdout).toContain("THEN 'high' ELSE 'low'");
  expect(readFileSync(path('r.html'), 'utf8')).toContain('Test rows');
});

test('verified values, and the columns of a formula for the groups, are not features', async () => {
  const { run } = inFolder(FILES);
  const featuresWith = async (...more) =>
    JSON.parse((await run(...ARGS, '--lambda', '0.1', '--json', ...more)).stdout).model.features.map(
      ({ name }) => name,
    );
  expect(await featuresWith('--group-noise', 'verified:real')).toEqual(['skill', 'hours']);
  expect(await featuresWith('--group-noise', '0', '--protected', 'hours > 20', '--ignore', 'real')).toEqual(['skill']);
});

test('test rows without verified values are judged by those of training, and can fail the model', async () => {
  const bare = staff(3, 0.1).replace(/,(real|[fm]?),(pay|high|low)$/gm, ',$2');
  // Here every man is more skilled than any woman.
  const apart = FILES['clean.csv'].replace(/^\d+(,\d+,([fm]))/gm, (_, rest, sex) => (sex === 'm' ? 99 : 0) + rest);
  const { run } = inFolder({ ...FILES, 'bare.csv': bare, 'apart.csv': apart });
  const fit = (file) => run(...ARGS, '--group-noise', 'verified:real', '--max-gap', '0.02', '--test', file, '--json');
  expect(JSON.parse((await fit('@bare.csv')).stdout).test.estimates[0].correction).toBe('verified');
  const { code, stdout } = await fit('@apart.csv');
  expect([code, JSON.parse(stdout).test.fair]).toEqual([1, false]);
});

test.each([[['--max-gap', '0.9']], [['--lambda', '1']]])('test rows leave the exit code at 0 with %j', async (goal) => {
  expect((await inFolder(FILES).run(...KNOWN, ...goal, '--test', '@clean.csv', '--clean-test')).code).toBe(0);
});

test('a limit that is not met sets the exit code', async () => {
  const { code, stdout, stderr } = await inFolder(FILES).run(...KNOWN, '--max-gap', '0');
  expect(code).toBe(1);
  expect(stdout).toMatch(/^Limit not met.*accuracy.*ABOVE the limit of 0/s);
  expect(stderr).toMatch(/No model was found within --max-gap/);
});

test.each([
  [[], /either --max-gap, .* or --lambda/],
  [['--lambda', '1', '--features', 'skill,sex'], /"sex" holds the --protected groups/],
  [['--lambda', '1', '--clean-test'], /--clean-test does not apply without --test/],
  [['--lambda', '1', '--hidden', '8,0'], /--hidden must be/],
])('%j is refused', async (more, message) => {
  expect(await inFolder(FILES).run(...KNOWN, ...more)).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});
