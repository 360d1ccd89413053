import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ROOT } from './requirements.js';
import { run, theoremkit } from './run.js';
import { runSnippet, snippetsOf, workFolder } from './snippets.js';

const inside = (folder) => readdirSync(join(ROOT, folder)).map((name) => `${folder}/${name}`);
const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const PAGES = ['README.md', ...inside('docs'), ...inside('packages').map((folder) => `${folder}/README.md`)];

describe.each(PAGES.filter((page) => page.endsWith('.md')))('%s', (page) => {
  test.each(snippetsOf(page, 'js'))('snippet %$ runs', ({ source, output }) => {
    const printed = runSnippet(source);
    if (output !== undefined) expect(printed).toBe(output);
  });

  test('its links lead somewhere', () => {
    const targets = [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => target);
    expect(targets.filter((target) => !existsSync(join(ROOT, dirname(page), target)))).toEqual([]);
  });
});

const COMMANDS = theoremkit(['--help']).match(/(?<=^ {2})[a-z-]+(?= \[options\])/gm);

test.each(COMMANDS)('the manual has every flag of %s', (command) => {
  const manual = read('docs/command.md');
  const flags = theoremkit([command, '--help']).match(/(?<=^ {2})--[a-z-]+/gm);
  expect(flags.filter((flag) => !manual.includes(`\`${flag}`))).toEqual([]);
});

test.each(inside('examples').filter((path) => path.endsWith('.js')))('%s runs', (example) => {
  expect(run(process.execPath, [join(ROOT, example)], { cwd: workFolder() })).not.toBe('');
});

test('npm start shows the multiway tree and the audit that are in the README, and then a fair model', () => {
  const printed = run('npm', ['start', '--silent']);
  const [tree] = printed.match(/^wage >= 10\n.*?\n\n/ms);
  expect(tree.match(/^[├└]/gm).length).toBeGreaterThan(2);
  expect(read('README.md')).toContain(tree + printed.match(/^Worst subgroup.*\n.*\n/m)[0]);
  expect(printed).toMatch(/^Fair: proved/m);
});

test('npm start -- ARGS runs the command where the user stands', () => {
  // Under e2e/, npm would find that folder's package.json.
  const cwd = workFolder('out');
  writeFileSync(join(cwd, 'rows.csv'), 'x,y\n1,a\n2,b\n');
  const printed = run('npm', ['start', '--silent', '--', 'tree', 'rows.csv', '--target', 'y', '--json'], { cwd });
  expect(JSON.parse(printed).rows).toBe(2);
});
