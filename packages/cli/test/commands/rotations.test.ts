import { readFileSync } from 'node:fs';
import { createRandom } from '@theoremkit/core';
import { beforeEach, expect, test } from 'vitest';
import {
  about,
  axisOf,
  conjugate,
  draw,
  fromZyz,
  inner,
  many,
} from '../../../so3-regression/test/oracles/rotations.js';
import { inFolder, STAFF } from '../run.js';

const random = createRandom(1);

/** A body given by Euler angles, and one by a quaternion with its scalar last. */
function pairs(count, energy) {
  const rows = many(count, () => {
    const [angles, q] = [
      [2 * Math.PI * random.float(), Math.acos(2 * random.float() - 1), 2 * Math.PI * random.float()],
      draw(random),
    ];
    return [...angles, ...q.slice(1), q[0], energy(fromZyz(...angles), q) + 0.02 * random.normal()].join();
  });
  return ['a,b,c,x,y,z,w,<e>', ...rows].join('\n');
}

const aligned = (p, q) => inner(axisOf(p), axisOf(q));
const FILES = {
  'pairs.csv': pairs(200, aligned),
  'other.csv': pairs(50, (p, q) => -aligned(p, q)),
  'noise.csv': pairs(100, () => 0),
  'inverse.csv': pairs(200, (p, q) => aligned(conjugate(p), conjugate(q))),
  'field.csv': pairs(600, (p, q) => aligned(p, q) + 0.2 * axisOf(q)[2]),
  'rods.csv': pairs(300, (p, q) => aligned(p, q) ** 2),
  'few.csv': pairs(12, aligned),
  'coded.csv': `${pairs(100, aligned)}\n0,0,0,0,0,0,1,-9999`,
  'copies.csv': pairs(60, () => 0).replace(/\n.*/s, '$&$&$&'),
  'new.csv': `a,b,c,w,x,y,z\n0,0,0,${about(0, Math.PI / 2)}\n0,0,,1,0,0,0`,
  'staff.csv': STAFF,
};
let [run, path] = [];
beforeEach(() => {
  ({ run, path } = inFolder(FILES));
});
const BODIES = '--euler a,b,c --axes ZYZ --unit radians --quaternion x,y,z,w'.split(' ');
const rotations = (file, ...flags) =>
  run('rotations', file, '--target', '<e>', '--max-size', '40', ...BODIES, ...flags);

test.each([
  [
    '@pairs.csv',
    [],
    /^The orientations predict <e> with a .* of 0.0\d+ on 50 held-out rows, against 0.\d+ for a constant. The best model is invariant and has body order 2.\n.*\n.*optimistic/,
  ],
  ['@pairs.csv', ['--invariant'], /constant. The best model has body order 2.\n/],
  [
    '@pairs.csv',
    ['--test', '@other.csv'],
    /^The chosen model does not clearly predict <e> .* on 50 test rows, against [\d.]+ for a constant.\n.*\nThat is far above/,
  ],
  [
    '@field.csv',
    ['--test', '@pairs.csv'],
    /^The orientations predict .* on 200 test rows.*\nTest: .*\nData: 2 bodies, 600 rows/,
  ],
  [
    '@few.csv',
    [],
    /^Too few rows to tell whether the orientations predict <e>, so the model is a constant, .* on 3 held-out rows/,
  ],
  ['@pairs.csv', ['--time-limit', '0'], /^The search stopped before/],
  ['@noise.csv', ['--seed', '1'], /^No model that was tried clearly predicts <e> better than a constant/],
  ['@rods.csv', ['--max-size', '20'], /^No model .* Yet it does depend on the orientations/],
  ['@coded.csv', [], /^No model .* But 1 row with an outlying value \(-9,999\) may have swamped the fit.\n/],
  ['@copies.csv', [], /^No model .*\nData: .* Most have near copies, so \d+ were held out in whole neighbourhoods/],
  ['@inverse.csv', [], /^The rotations may be misread/],
  ['@inverse.csv', ['--inverse'], /^.* is invariant and/],
  ['@field.csv', [], /^.* its residuals suggest that the data is not.\n/],
])('the first line for %s with %j', async (file, flags, line) => {
  expect(await rotations(file, ...flags)).toMatchObject({ code: 0, stdout: expect.stringMatching(line) });
});

test('saves a model that predicts torques, with the bodies in the order of their flags, and writes a page', async () => {
  const { stdout } = await rotations('@pairs.csv', '--save', '@m.json', '--html', '@m.html', '--json');
  expect(JSON.parse(stdout)).toMatchObject({
    rows: 200,
    basisSize: 10,
    warnings: [expect.stringContaining('--quaternion takes')],
  });
  const near = (values) => values.map((value) => expect.closeTo(value, 1));
  expect(JSON.parse((await run('predict', '@m.json', '@new.csv', '--torques', '--json')).stdout)).toMatchObject({
    predictions: [...near([0]), null],
    torques: [[near([-1, 0, 0]), near([1, 0, 0])], null],
    warnings: ['There is no prediction for 1 row with a missing or unknown value.'],
  });
  expect((await run('predict', '@m.json', '@new.csv', '--torques')).stdout).toMatch(
    /z,torque_1_x,.*,torque_2_z,prediction\r?\n.*\r?\n0,0,,1,0,0,0,{7}\r?\n/,
  );
  expect((await run('predict', '@m.json', '@new.csv', '--probabilities')).stderr).toContain('predicts a number');
  const page = readFileSync(path('m.html'), 'utf8');
  expect(page).toContain('predict &lt;e&gt; with');
  expect(page).not.toMatch(/<e>|NaN|undefined/);
});

test.each([
  [[], "Give each body's columns with --quaternion, --matrix or --euler."],
  [['--euler', 'a,b,c'], '--euler needs --axes and --unit'],
  [['--quaternion', 'w,x,y,z', '--unit', 'degrees'], '--unit does not apply without --euler'],
  [['--quaternion', 'w,x,y,a'], 'Row 1 of "w", "x", "y", "a" is not a rotation'],
  [['--quaternion', 'w,x,y,z', '--body-order', '2'], '--body-order must be'],
  [['--quaternion', 'w,x,y,z', '--test', '@pairs.csv'], '--test names the training file'],
])('refuses %j', async (flags, message) => {
  expect(await run('rotations', '@pairs.csv', '--target', '<e>', ...flags)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});

test('other models have no torques', async () => {
  await run('tree', '@staff.csv', '--target', 'band', '--save', '@tree.json');
  expect(await run('predict', '@tree.json', '@staff.csv', '--torques')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no --torques'),
  });
});
