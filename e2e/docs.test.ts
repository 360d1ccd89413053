import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ROOT } from './requirements.js';
import { run, theoremkit } from './run.js';

const inside = (folder) => readdirSync(join(ROOT, folder)).map((name) => `${folder}/${name}`);
const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const PAGES = ['README.md', ...inside('docs'), ...inside('packages').map((folder) => `${folder}/README.md`)];

/** A folder within the repository, from which its packages can be imported. */
function workFolder() {
  mkdirSync(join(ROOT, 'out'), { recursive: true });
  const folder = mkdtempSync(join(ROOT, 'out/docs-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

describe.each(PAGES.filter((page) => page.endsWith('.md')))('%s', (page) => {
  // A text block right after a snippet is what the snippet prints.
  const snippets = [...read(page).matchAll(/^```js\n(.*?)^```\n(?:\n```text\n(.*?)^```)?/gms)];

  test.each(snippets.map(([, source, output], i) => [i + 1, source, output]))(
    'snippet %i runs',
    (_, source, output) => {
      const cwd = workFolder();
      writeFileSync(join(cwd, 'snippet.mjs'), source);
      const printed = run(process.execPath, ['snippet.mjs'], { cwd });
      if (output !== undefined) expect(printed).toBe(output);
    },
  );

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

test.each(inside('examples'))('%s runs', (example) => {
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
  const cwd = workFolder();
  writeFileSync(join(cwd, 'rows.csv'), 'x,y\n1,a\n2,b\n');
  const printed = run('npm', ['start', '--silent', '--', 'tree', 'rows.csv', '--target', 'y', '--json'], { cwd });
  expect(JSON.parse(printed).rows).toBe(2);
});
