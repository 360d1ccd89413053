import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { writeManualFiles } from './manual-files.js';
import { ROOT } from './requirements.js';
import { env as inherited } from './run.js';
import { PAGES, snippetsOf, workFolder } from './snippets.js';

const { scripts } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
// Those with an upstream need a model server, and are run where there is one.
const isCommand = (line) => /^(theoremkit|npm start --) /.test(line) && !line.includes('--upstream');

function linesOf(page) {
  const lines = snippetsOf(page, 'sh').flatMap(({ source }) => source.trimEnd().split('\n'));
  return lines.map((line) => line.replace(/ +# .*/, ''));
}

test.each(PAGES.filter((page) => linesOf(page).some(isCommand)))(
  'the commands in %s run, one after another',
  (page) => {
    // Under e2e/, npm would find that folder's package.json.
    const cwd = workFolder('out');
    writeManualFiles(cwd);
    writeFileSync(join(cwd, 'theoremkit'), `#!/bin/sh\nexec node '${ROOT}/bin/theoremkit.js' "$@"\n`, { mode: 0o755 });
    const env = { ...inherited, PATH: cwd + delimiter + inherited.PATH };
    for (const line of linesOf(page).filter(isCommand)) {
      const { status, stderr } = spawnSync('bash', ['-c', line], { cwd, env, encoding: 'utf8', timeout: 120_000 });
      // A check exits with 3, or with 1, but so does a crash.
      const isOverLimit =
        [1, 3].includes(status) && /--(gamma|min-ratio|hold-out|threshold)/.test(line) && !/^ +at /m.test(stderr);
      expect(status === 0 || isOverLimit, `${line}\nexited with ${status}:\n${stderr}`).toBe(true);
    }
  },
);

test.each(PAGES)('%s names only scripts that exist', (page) => {
  const named = [...readFileSync(join(ROOT, page), 'utf8').matchAll(/npm run (?:--silent )?([\w:-]+)/g)].map(
    ([, name]) => name,
  );
  expect(named.filter((name) => !(name in scripts))).toEqual([]);
});
