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
  'hundred.csv': lines(
    'model,item,score',
    ...MODELS.map((model, i) => ITEMS.map((item, j) => `${model},"Say ${item}, twice",${100 * score(i, j)}`)),
  ),
  'alike.csv': lines(
    'model,a,b,c,d,e,f',
    MODELS.map((model) => `${model},0,1,0,1,0,1`),
  ),
  'part.csv': 'model,item,score\nx,007,1\ny,007,1',
  'passes.csv': lines(
    'item,topic,passed,steady',
    Array.from({ length: 40 }, (_, k) => `${k},${k % 2 ? 'easy,yes' : 'hard,no'},1`),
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

test('a threshold is on the scale of the scores, which the answers name', async () => {
  const { evals } = setUp();
  const { stdout } = await evals('probes @hundred.csv --count 6 --save @p.json');
  expect(stdout).toMatch(/^Run .* on a scale of 0 to 100\.\n\n {2}Say 007, twice\n {2}Say 7, twice\n/);
  expect(stdout).toContain('score (from 0 to 100)');
  expect((await evals('estimate @p.json @hundred.csv --threshold 90')).stdout).toMatch(
    /^Above 90 on a scale of 0 to 100: 3\.\n/,
  );
  for (const line of ['estimate @p.json @hundred.csv', 'probes @hundred.csv']) {
    expect(await evals(`${line} --threshold 90%`)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--threshold must be a score from 0 to 100, without "%"'),
    });
  }
});

test('a verdict names the undecided models too, and what a calibrated method assumes', async () => {
  const { evals } = setUp();
  await evals('probes @long.csv --count 4 --save @p.json');
  expect((await evals('estimate @p.json @long.csv --threshold 0.5')).stdout).toMatch(
    /^Above .*3\. Too close to call: /,
  );
  await evals('probes @long.csv --method chosen --save @c.json');
  expect((await evals('estimate @c.json @long.csv')).stdout).toMatch(/^These .*, if like the known models\.\n/);
  expect((await evals('estimate @c.json @long.csv --threshold 0.5')).stdout).toMatch(/^There is no interval/);
});

test('a tie has no nearest model, and nothing to place has no map', async () => {
  const { evals, path } = setUp();
  await evals('map @long.csv --save @m.json');
  for (const line of ['place @m.json @part.csv', 'map @alike.csv --nearest 007']) {
    expect((await evals(`${line} --html @page.html`)).stdout).toMatch(/^.* is equally like several models/);
    expect(readFileSync(path('page.html'), 'utf8')).not.toContain('<svg');
  }
});

test('a score that was not named is said to be taken for the failure', async () => {
  const { json } = setUp();
  expect((await json('failures @long.csv --by model')).warnings.join()).toContain('--outcome "1 - score"');
  expect((await json('failures @long.csv --by model --outcome', '1 - score')).worst.at).toBe('007');
});

test('only a utility from 0 to 1 has an asymmetry', async () => {
  const { evals } = setUp();
  const shift = 'shift @tries.csv --outcome grade>5 --before 1.0 --model family --utility';
  expect((await evals(shift, 'grade')).stdout).not.toContain('The asymmetry is');
  expect((await evals(shift, 'grade / 10')).stdout).toContain('The asymmetry is');
});

test('the formula of an outcome is saved with the probes', async () => {
  const { json } = setUp();
  await json('probes @long.csv --count 6 --save @p.json --outcome score<1');
  expect((await json('estimate @p.json @long.csv')).estimates[0].estimate).toBeCloseTo(5 / 6);
});

test.each([
  ['map @wide.csv --nearest 007 --cover 2', /^007 is most like 7,.*\nEvery model is within/],
  [
    'failures @tries.csv --outcome grade>5 --by condition',
    /^The group with the highest rate of "grade>5" is <b>\\u001b\[31m: 100.0%/,
  ],
  [
    'failures @tries.csv --outcome grade --positive 9 --position depth --predictor grade',
    /^The rate .* 50.0% for every position.*ROC curve is 1.000/s,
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
  ['probes @alike.csv', /^Run .* guessing their median does as well or better: it errs by 0.0 points/],
  ['failures @long.csv --by model', /^Too close to call: the group/],
  ['failures @passes.csv --by topic', /^The group with the highest rate of "not passed" is hard: 100.0%/],
  ['failures @passes.csv --by topic --outcome passed', /^The group with the highest rate of "passed" is easy/],
  ['failures @passes.csv --by topic --outcome steady', /^The rate of "steady" seen is 100.0% for every group/],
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

test('another scale is refused, also behind a saved formula, until --same-scale', async () => {
  const { evals, path } = setUp();
  writeFileSync(
    path('shares.csv'),
    lines(
      'item,score',
      ITEMS.map((item) => `"Say ${item}, twice",0.8`),
    ),
  );
  for (const [fit, use] of [
    ['probes', 'estimate'],
    ['map', 'place'],
    ['probes --outcome score>50', 'estimate'],
  ]) {
    await evals(`${fit} @hundred.csv --save @s.json`);
    expect(await evals(`${use} @s.json @shares.csv`)).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('--same-scale'),
    });
    expect((await evals(`${use} @s.json @shares.csv --same-scale`)).code).toBe(0);
  }
});

test('a model that lacks probes is an error, but the others get their estimates', async () => {
  const { evals, path } = setUp();
  expect((await evals('probes @long.csv --count 6 --save @p.json')).stdout).toContain(
    'any model that is scored the same way',
  );
  writeFileSync(path('new.csv'), `${FILES['long.csv']}\npart,7,1`);
  const { code, stdout, stderr } = await evals('estimate @p.json @new.csv --json');
  expect([code, stderr]).toEqual([2, expect.stringContaining('"part" is missing 5 of the 6 probes')]);
  expect(JSON.parse(stdout)).toMatchObject({ estimates: { length: 6 }, incomplete: [{ model: 'part' }] });
  expect((await evals('estimate @p.json @new.csv --threshold 1')).stdout).toMatch(/^Probes are missing for part\./);
});

test('shifts that cancel are told apart in the first line', async () => {
  const { evals, path } = setUp();
  const rows = Array.from({ length: 30 }, (_, k) => [
    `a,${k},after,1`,
    `a,${k},before,0`,
    `b,${k},after,0`,
    `b,${k},before,1`,
  ]);
  writeFileSync(path('new.csv'), lines('model,item,condition,score', ...rows));
  expect((await evals('shift @new.csv')).stdout).toMatch(/^From before to after, .* rises for a, and falls for b\.\n/);
});
