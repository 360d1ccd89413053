import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inFolder, STAFF } from '../run.js';

const HOSTILE = '<img src=x onerror=alert(1)>\u001b[31m';
/** Each column alone is fair. */
const HIRES = [
  'sex,race,hired,able',
  ...Array.from({ length: 200 }, (_, i) => {
    const [sex, race] = [i % 2, (i >> 1) % 2];
    return [['f', 'm'][sex], ['x', HOSTILE][race], sex === race ? 'Yes' : 'No', i % 3 === 0 ? 2 : 1];
  }),
  ',x,,1',
].join('\n');
const AUDIT = ['audit', '@hires.csv', '--protected', 'sex,race', '--outcome', 'hired'];
const FIT = [
  'fit-fair',
  '@staff.csv',
  '--target',
  'band',
  '--positive',
  'HIGH',
  '--protected',
  'job',
  '--ignore',
  'id,pay',
  '--gamma',
  '0.02',
];
const setUp = () => inFolder({ 'hires.csv': HIRES, 'staff.csv': STAFF });

test('audit names the worst subgroup, and its three forms agree', async () => {
  const { run, path } = setUp();
  const { code, stdout, stderr } = await run(...AUDIT, '--html', '@report.html');
  expect(code).toBe(0);
  expect(stdout).toContain('0.0% get a yes, against 66.7% of everyone else');
  expect(stdout).toContain('MSD 0.5000, proved the largest');
  expect(stderr).toContain('Left out 1 row');
  const html = readFileSync(path('report.html'), 'utf8');
  expect(html).toContain('MSD 0.5000, proved the largest');
  expect(html).toContain('not a legal finding');
  expect(html).not.toMatch(/<img|NaN|undefined/);
  expect(stdout + html).not.toContain('\u001b');
  const result = JSON.parse((await run(...AUDIT, '--json')).stdout);
  expect(result).toMatchObject({ rows: 200, excludedRows: 1, value: 0.5, upperBound: 0.5, optimal: true });
  expect([result.subgroups.length, result.groups.length]).toEqual([4, 8]);
});

test.each([
  [['--gamma', '0.5'], 0],
  [['--gamma', '0.49', '--decide-only'], 1],
  [['--gamma', '0.6', '--linear', '--solver', 'native'], 3],
  [['--gamma', '0.6', '--linear'], 0],
  [['--gamma', '0.1', '--measure', 'fpsf', '--truth', 'able > 0'], 3],
  [['--gamma', '0.01', '--measure', 'fnsf', '--truth', 'able', '--truth-positive', '2'], 1],
])('audit %j exits with %i', async (flags, code) => {
  expect((await setUp().run(...AUDIT, ...flags, '--html', '@report.html')).code).toBe(code);
});

test.each([
  [[...AUDIT, '--truth', 'able'], 'Give --truth-positive, the value that counts as a yes: "able" has 1, 2.'],
  [[...AUDIT, '--linear', '--top', '3'], '--top does not apply with --linear.'],
  [[...AUDIT, '--html', '@hires.csv'], 'would overwrite an input file'],
  [[...FIT, '--condition-penalty', '0.1'], '--condition-penalty does not apply to --model rules.'],
  [[...FIT, '--cuts', 'job=1'], 'cannot apply, as it is categorical'],
])('%j is refused', async (args, message) => {
  expect(await setUp().run(...args)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test.each(['rules', 'linear'])(
  'a fair %s model is saved, predicts, exports, and passes an audit of its predictions',
  async (model) => {
    const { run, path } = setUp();
    const fit = await run(
      ...FIT,
      '--model',
      model,
      '--max-features',
      '8',
      '--save',
      '@model.json',
      '--test',
      '@staff.csv',
      '--frontier',
      '0.2',
      '--html',
      '@fit.html',
      '--json',
    );
    const result = JSON.parse(fit.stdout);
    expect(result).toMatchObject({
      certificate: { fair: true, measure: 'spsf' },
      test: { error: result.error },
      frontier: [{ gamma: 0.02 }, { gamma: 0.2 }],
    });
    expect(result.lowerBound).toBeLessThanOrEqual(result.error);
    expect(readFileSync(path('fit.html'), 'utf8')).not.toMatch(/NaN|undefined/);

    await run('predict', '@model.json', '@staff.csv', '--output', '@predicted.csv');
    const audited = await run(
      'audit',
      '@predicted.csv',
      '--protected',
      'job',
      '--outcome',
      'prediction',
      '--positive',
      'high',
      '--measure',
      'spsf',
      '--json',
    );
    expect(JSON.parse(audited.stdout).value).toBe(result.certificate.value);
    expect((await run('export', '@model.json', '--to', 'rules')).stdout).toMatch(/^band: high if/);
    expect((await run('export', '@model.json', '--to', 'sql')).stdout).toMatch(/^CASE/);
    expect((await run('export', '@model.json', '--to', 'svg')).stderr).toContain('cannot be exported --to svg');
    expect((await run('predict', '@model.json', '@staff.csv', '--probabilities')).stderr).toContain(
      'no --probabilities',
    );
  },
);

test('fit-fair reports fair and optimal apart', async () => {
  const { stdout } = await setUp().run(...FIT, '--max-rules', '1', '--no-balance-classes');
  expect(stdout).toMatch(/90 rows: error 0\.\d+.*\nFair: proved on the training rows.*\nOptimal: proved/);
});

test('a claim about every subgroup names the options that left some out', async () => {
  const { run } = setUp();
  const narrowed = await run(...AUDIT, '--gamma', '0.1', '--direction', 'lower', '--max-subgroup-length', '1');
  expect(narrowed.stdout).toContain('Every subgroup with a lower rate and at most 1 condition is within γ = 0.1.');
  const fit = await run(...FIT, '--max-rules', '1', '--min-size', '50');
  expect(fit.stdout).toContain('for every subgroup with a size of at least 50.');
});

test('a test file may lack a feature that the model does not use', async () => {
  const { run } = inFolder({ 'a.csv': 'g,x,z,y\na,0,0,0\na,1,0,1\nb,0,0,0\nb,1,0,1', 'b.csv': 'g,x,y\na,0,0\nb,1,1' });
  const flags = ['--target', 'y', '--protected', 'g', '--features', 'x,z', '--gamma', '0', '--json'];
  const { stdout } = await run('fit-fair', '@a.csv', ...flags, '--test', '@b.csv');
  expect(JSON.parse(stdout).test.error).toBe(0);
});

test('labels that a plot cuts short are numbered, in the plot and in the table', async () => {
  const long = 'a long answer '.repeat(8);
  const { run, path } = inFolder({ 'a.csv': `g,h\n${long}x,1\n${long}y,0` });
  await run('audit', '@a.csv', '--protected', 'g', '--outcome', 'h', '--html', '@a.html');
  const html = readFileSync(path('a.html'), 'utf8');
  for (const element of [/<\/title>2\. [^<]*…/g, /<div [^>]*>2\. /g]) expect(html.match(element)).toHaveLength(2);
});
