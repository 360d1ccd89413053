import { readFileSync, writeFileSync } from 'node:fs';
import { Tree } from '@theoremkit/splinter-trees';
import { expect, test } from 'vitest';
import { inFolder, STAFF } from '../run.js';

const file = (header, row) => [header, ...Array.from({ length: 60 }, (_, i) => row(i))].join('\n');
const FILES = {
  // Only the price shows that 1.500 is 1500.
  'homes.csv': file('area;price;sex;big', (i) => {
    const isBig = i % 3 === 0;
    return `${isBig ? `1.${500 + (i % 7)}` : 800 + (i % 7)};9,5;${'mf'[i % 2]};${isBig ? 'yes' : 'no'}`;
  }),
  'new.csv': 'area;sex;big\n1.559;m;yes\n801;m;no\n1.559;f;yes\n801;f;no\n',
  'days.csv': file('day,late', (i) => `${10 + (i % 10)}/0${4 + (i % 2)}/2011,${i % 2 ? 'yes' : 'no'}`),
  'day.csv': 'day,n\n05/04/2011,1\n',
  'staff.csv': STAFF,
};

async function trained(command, files = {}) {
  const { run, path } = inFolder({ ...FILES, ...files });
  const fit = await run(...command, '@m.json');
  expect(fit.stderr).toContain('Wrote');
  const json = async (...args) => JSON.parse((await run(...args, '--json')).stdout);
  return {
    run,
    path,
    json,
    predict: async (name, ...flags) => (await json('predict', '@m.json', name, ...flags)).predictions,
    async exported(...flags) {
      const { stdout } = await run('export', '@m.json', '--to', 'js', ...flags);
      return (await import(`data:text/javascript,${encodeURIComponent(stdout)}`)).predict;
    },
  };
}

const HOMES = ['@homes.csv', '--target', 'big', '--features', 'area'];

test.each([
  [['tree', ...HOMES, '--save']],
  [['rashomon', ...HOMES, '--max-depth', '1', '--save-tree']],
  [['fit-fair', ...HOMES, '--protected', 'sex', '--gamma', '0.5', '--save']],
  [['fit-robust', ...HOMES, '--protected', 'sex', '--group-noise', '0.1', '--max-gap', '0.5', '--save']],
])('predict and export follow the decimal mark after %j', async (command) => {
  const { predict, exported } = await trained(command);
  expect(await predict('@new.csv')).toEqual(['yes', 'no', 'yes', 'no']);
  expect(await predict('@new.csv', '--decimal', '.')).toEqual(['no', 'no', 'no', 'no']);
  const cells = ['1.559', '1559.5', '1.559,5', 1559, 1.559, '1.5591', '801,5'];
  expect(cells.map((area) => ({ area })).map(await exported())).toEqual(['yes', 'yes', 'yes', 'yes', 'no', 'no', 'no']);
  expect((await exported('--decimal', '.'))({ area: '1.559' })).toBe('no');
});

test('so do a test file, a saved set and the tree that is taken from it', async () => {
  const { run, json, predict } = await trained(['rashomon', ...HOMES, '--max-depth', '1', '--save']);
  expect(await predict('@new.csv')).toEqual(['yes', 'no', 'yes', 'no']);
  expect((await json('tree', ...HOMES, '--test', '@new.csv')).testAccuracy).toBe(1);
  expect((await json('rashomon', '@m.json', '--test', '@new.csv')).chosen.testAccuracy).toBe(1);
  await run('rashomon', '@m.json', '--save-tree', '@t.json');
  expect((await json('predict', '@t.json', '@new.csv')).predictions[0]).toBe('yes');
});

test('a ranking reads its features as in training', async () => {
  const vote = (i) => `a;b;${(i % 2 === 0) === i % 5 > 0 ? 'a' : 'b'};${i % 2 ? '900' : '1.500'};1.000;0,5`;
  const { predict } = await trained(
    ['rank', '@votes.csv', '--first', 'x', '--second', 'y', '--winner', 'won', '--features', 'p:q', '--save'],
    { 'votes.csv': file('x;y;won;p;q;cost', vote), 'pairs.csv': 'x;y;p;q\na;b;1.500;1000\na;b;1500;1000\n' },
  );
  const [grouped, plain] = await predict('@pairs.csv');
  expect(plain).toBeGreaterThan(0.6);
  expect(grouped).toBe(plain);
});

test('predict and export follow the order of dates', async () => {
  const { predict, exported } = await trained(['tree', '@days.csv', '--target', 'late', '--save']);
  expect(await predict('@day.csv')).toEqual(['no']);
  const cells = ['05/04/2011', '15/05/2011', '2011-05-15', new Date('2011-04-05')];
  expect(cells.map((day) => ({ day })).map(await exported())).toEqual(['no', 'yes', 'yes', 'no']);
  expect((await exported('--date-order', 'mdy'))({ day: '05/15/2011' })).toBe('yes');
});

test('export warns of training text that its code cannot read', async () => {
  const days = FILES['days.csv'].replaceAll('/2011', '/11');
  const { run } = await trained(['tree', '@days.csv', '--target', 'late', '--save'], { 'days.csv': days });
  expect((await run('export', '@m.json', '--to', 'python')).stderr).toMatch(/"day".*two-digit years/);
});

test('words for missing and exact text carry over', async () => {
  const { predict, exported } = await trained(
    ['tree', '@staff.csv', '--target', 'band', '--features', 'job,age', '--missing', 'gone', '--exact-text', '--save'],
    { 'rows.csv': 'job,age\nNURSE,35\nnurse,gone\nnurse,lost\nnurse,\n' },
  );
  const [shouted, gone, lost, empty] = await predict('@rows.csv', '--missing', 'lost');
  expect([shouted, gone, lost]).toEqual(['low', empty, empty]);
  expect((await predict('@rows.csv', '--missing', 'lost', '--no-exact-text'))[0]).toBe('high');
  const code = await exported();
  expect([code({ job: 'NURSE', age: 35 }), code({ job: 'nurse', age: 'gone' })]).toEqual(['low', empty]);
});

test('the library opens the file, one without the record is read as it looks, and a damaged one is refused', async () => {
  const { run, path, predict } = await trained(['tree', ...HOMES, '--save']);
  const text = readFileSync(path('m.json'), 'utf8');
  const { reading, ...bare } = JSON.parse(text);
  expect(reading).toEqual({ decimal: ',', columns: [{ name: 'area', decimal: ',', thousands: true }] });
  expect(Tree.fromJSON(text).toJSON()).toEqual(bare);
  writeFileSync(path('m.json'), JSON.stringify(bare));
  expect((await predict('@new.csv'))[0]).toBe('no');
  writeFileSync(path('m.json'), JSON.stringify({ ...bare, reading: { columns: [{ name: 'area', decimal: ';' }] } }));
  expect((await run('predict', '@m.json', '@new.csv')).stderr).toContain('damaged: reading.columns[0].decimal');
});

test("predict writes its numbers with the file's own decimal mark", async () => {
  const sizes = file('area;rent', (i) => (i % 2 ? '10,5;0,125' : '90,5;7,5'));
  const { run } = await trained(['tree', '@sizes.csv', '--target', 'rent', '--loss', 'squared', '--save'], {
    'sizes.csv': sizes,
    'commas.csv': 'name;area\na;10,5\n',
    'points.csv': 'name,area\na,10.5\n',
  });
  expect((await run('predict', '@m.json', '@commas.csv')).stdout).toMatch(
    /^name;area;prediction\na;"10,5";"0,1\d+"\n$/,
  );
  expect((await run('predict', '@m.json', '@points.csv')).stdout).toMatch(/^name,area,prediction\na,10\.5,0\.1\d+\n$/);
});
