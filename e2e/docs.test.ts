import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ROOT } from './requirements.js';
import { run, theoremkit } from './run.js';
import { inside, PAGES, runSnippet, snippetsOf, workFolder } from './snippets.js';

const read = (page) => readFileSync(join(ROOT, page), 'utf8');

describe.each(PAGES)('%s', (page) => {
  test.each(snippetsOf(page, 'js'))('snippet %$ runs', ({ source, output }) => {
    const printed = runSnippet(source);
    if (output !== undefined) expect(printed).toBe(output);
  });

  test('its links lead somewhere', () => {
    const targets = [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => target);
    expect(targets.filter((target) => !existsSync(join(ROOT, dirname(page), target)))).toEqual([]);
  });
});

const commandsOf = (...words) => theoremkit([...words, '--help']).match(/(?<=^ {2})[a-z-]+(?= \[options\])/gm);
const COMMANDS = [...commandsOf(), ...commandsOf('evals').map((name) => `evals ${name}`)];

test.each(COMMANDS)('the manual has every flag of %s', (command) => {
  const manual = ['docs/command.md', 'docs/votes.md', ...inside('docs/commands')].map(read).join();
  const flags = theoremkit([...command.split(' '), '--help']).match(/(?<=^ {2})--[a-z-]+/gm);
  expect(flags.filter((flag) => !new RegExp(`\`${flag}[\` ]`).test(manual))).toEqual([]);
});

test.each(inside('examples').filter((path) => path.endsWith('.js')))('%s runs', (example) => {
  expect(run(process.execPath, [join(ROOT, example)], { cwd: workFolder() })).not.toBe('');
});

test('npm start fits the tree that the README shows, then audits it and fits a fair model', () => {
  expect(run('npm', ['start', '--silent'])).toMatch(
    /^wage >= 10\n.*^Treated worse: gender = female.*^On the training rows, every sizeable group/ms,
  );
  expect(theoremkit(['export', 'out/wages-tree.json', '--to', 'svg'])).toBe(read('docs/sample-tree.svg'));
});

test('the manual has every error code', () => {
  const codes = read('packages/core/src/errors.ts').match(/(?<=\| ')[A-Z_]+/g);
  expect(
    read('docs/conventions.md')
      .match(/(?<=^\| `)[A-Z_]+(?=`)/gm)
      .sort(),
  ).toEqual(codes.sort());
});
