import { expect, test } from 'vitest';
import { inFolder } from '../run.js';

const ROWS = [
  'group,x,hired,first,second,winner,half,whole',
  ...Array.from({ length: 60 }, (_, i) => {
    const [half, winner] = [1 + (i % 7), 'pq'[Number(i % 7 > 4)]];
    return `${'ab'[i % 2]},${i % 5},${Number(i % 7 > 2 + (i % 2))},p,q,${winner},${half},${2 * half}`;
  }),
].join('\n');
const LEARN = ['--target', 'hired', '--features', 'x', '--protected', 'group'];

test.each([
  ['audit', ['--outcome', 'hired', '--protected', 'group'], 'groups'],
  ['noisy-gap', ['--outcome', 'hired', '--protected', 'group', '--group-noise', '0.1'], 'gap'],
  ['nash', ['--first', 'first', '--second', 'second', '--winner', 'winner', '--where', 'x > 0'], 'ranking'],
  ['rashomon', LEARN.slice(0, 4), 'objective'],
  ['fit-fair', [...LEARN, '--gamma', '0.1', '--test', '@rows.csv'], 'groups'],
  ['fit-robust', [...LEARN, '--group-noise', '0.1', '--lambda', '0', '--test', '@rows.csv'], 'model'],
])('%s weighs rows by a formula as by a column of its values', async (command, flags, field) => {
  const { run } = inFolder({ 'rows.csv': ROWS });
  const result = async (...weights) => {
    const { stdout, stderr } = await run(command, '@rows.csv', ...flags, ...weights, '--json');
    expect(stderr).not.toContain('error:');
    return JSON.parse(stdout)[field];
  };
  const byFormula = await result('--weights', '2 * half');
  expect(byFormula).toEqual(await result('--weights', 'whole'));
  expect(byFormula).not.toEqual(await result());
});
