import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inFolder } from '../run.js';

const MODELS = ['007', '7', '1.10', '1.1', '2.0', '3'];
const ITEMS = ['007', '7', '1.10', '1.1', '2.0', '3.0'];
const score = (i, j) => Number(j <= i);
const lines = (...rows) => rows.flat().join('\n');
const HOSTILE = '<b>\u001b[31m';

const FILES = {
  'long.csv': lines(
    'model,item,score',
    ...MODELS.map((model, i) => ITEMS.map((item, j) => [model, item, score(i, j)].join())),
  ),
  'wide.csv': lines(
    `model,${ITEMS}`,
    MODELS.map((model, i) => [model, ...ITEMS.map((_, j) => score(i, j))].join()),
  ),
  'tries.csv': lines(
    'item,condition,source,model,family,depth,grade,claim',
    Array.from({ length: 120 }, (_, k) =>
      [
        k >> 2,
        ['1.0', HOSTILE][k % 2],
        'ab'[k % 2],
        `m${k % 4}`,
        'ab'[(k >> 1) % 2],
        k % 3,
        k % 2 ? 9 : k % 5,
        9,
      ].join(),
    ),
  ),
};

function setUp() {
  const folder = inFolder(FILES);
  const evals = (line, ...more) => folder.run('evals', ...line.split(' '), ...more);
  return { ...folder, evals, json: async (line, ...more) => JSON.parse((await evals(line, ...more, '--json')).stdout) };
}

test.each([
  ['long', 'wide'],
  ['wide', 'long'],
])('names stay as typed, and match from a %s file to a %s one', async (from, to) => {
  const { json } = setUp();
  const { probes, warnings } = await json(`probes @${from}.csv --count 6 --save @p.json`);
  expect(probes).toEqual(ITEMS);
  expect(warnings.join()).not.toContain('look like data');
  const { estimates } = await json(`estimate @p.json @${to}.csv`);
  expect(estimates).toEqual(
    MODELS.map((model, i) => ({ model, estimate: (i + 1) / 6, interval: [(i + 1) / 6, (i + 1) / 6] })),
  );
});

test('names that would all pass for numbers stay text', async () => {
  const { json, path } = setUp();
  await json('map @long.csv --save @m.json');
  writeFileSync(path('new.csv'), 'model,item,score\n5,2.0,0\n5,3.0,0');
  expect((await json('place @m.json @new.csv --donors 1.10,3')).placed).toEqual([
    {
      model: '5',
      items: 2,
      coordinates: null,
      neighbors: [
        { model: '1.10', distance: 0 },
        { model: '3', distance: 1 },
      ],
    },
  ]);
});

test('probes says what to do next, and a threshold sets the exit code', async () => {
  const { evals, json, path, run } = setUp();
  expect((await evals('probes @long.csv')).stdout).toMatch(
    /^Run a new model on these 3 of the 6 items.*--save probes.json.*evals estimate probes.json new.csv/s,
  );
  const { probes } = await json('probes @long.csv --count 4 --save @p.json');
  writeFileSync(
    path('new.csv'),
    lines(
      'item,score',
      probes.map((item, k) => `${item},${k % 2}`),
    ),
  );
  const codes = [];
  for (const threshold of ['0.7', '50%', '0.3', '70'])
    codes.push((await evals(`estimate @p.json @new.csv --threshold ${threshold}`)).code);
  expect(codes).toEqual([0, 3, 1, 2]);
  expect((await run('predict', '@p.json', '@new.csv')).stderr).toContain('evals estimate');
});

test('the formula of an outcome is saved with the probes', async () => {
  const { json } = setUp();
  await json('probes @long.csv --count 6 --save @p.json --outcome score<1');
  expect((await json('estimate @p.json @long.csv')).estimates[0].estimate).toBeCloseTo(5 / 6);
});

test.each([
  ['map @wide.csv --nearest 007 --cover 2', /^The model most like 007 is 7,.*\nEvery model is within/],
  [
    'failures @tries.csv --outcome grade>5 --by condition',
    /^The group with the highest rate of "grade>5" is <b>\\u001b\[31m: 100.0%/,
  ],
  [
    'failures @tries.csv --outcome grade --positive 9 --position depth --predictor grade',
    /^Too close to call.*ROC curve is 1.000/s,
  ],
  [
    'failures @tries.csv --outcome grade>5 --source source',
    /^Too close to call: the rate of "grade>5" is not shown to differ/,
  ],
  [
    'failures @tries.csv --outcome grade>5 --model family --k 1 --where item<10',
    /^The rate of "grade>5" is 0.0% to 100.0%.*40 rows \(and 80 filtered/s,
  ],
  [
    'shift @tries.csv --outcome grade>5 --before 1.0 --model family --utility depth',
    /^The rate of "grade>5" rises from 0.0% under 1.0 to 100.0%.*retained/s,
  ],
  [
    'coupling @tries.csv --explanation claim --self grade --target depth',
    /^The explanations describe the model's own behaviour better/,
  ],
  ['probes @wide.csv --method chosen --threshold 0.5', /^Run a model like the known ones on these 3/],
])('%s answers first, and keeps text as text', async (line, answer) => {
  const { evals, path } = setUp();
  const { stdout } = await evals(`${line} --html @page.html`);
  expect(stdout).toMatch(answer);
  const page = readFileSync(path('page.html'), 'utf8');
  expect(page).toContain('<svg');
  for (const bad of ['<b>', 'NaN', 'undefined']) expect(page).not.toContain(bad);
  expect(stdout + page).not.toContain('\u001b');
});

test.each([
  ['failures @tries.csv --by depth --k 2', '--k does not apply together with --by'],
  ['failures @tries.csv --outcome grade --by depth', 'Give --positive'],
  ['map @long.csv --cover 0', '--cover must be a whole number'],
  ['probes @long.csv --count 7', '--count is 7, but the data has only 6 items'],
  ['estimate @long.csv @wide.csv', 'long.csv: This was not saved by theoremkit'],
])('%s is refused', async (line, message) => {
  expect(await setUp().evals(line)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});
