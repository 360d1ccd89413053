import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { scratchFolder } from '../test-support/scratch.js';
import { ROOT } from './requirements.js';
import { run } from './run.js';

const CSV = 'age,hired\n20,no\n25,no\n40,yes\n45,yes\n';

const library = (scope) => `
import { Table, TheoremkitError } from '${scope}/core';
import { solvePositiveDefinite } from '${scope}/core/decompose';
import { fitTree } from '${scope}/splinter-trees';

const rows = [{ age: 20, hired: 'no' }, { age: 40, hired: 'yes' }];
const { model, backend } = fitTree(rows, { target: 'hired' });
const labels: string[] = model.predict(Table.from(rows));
interface Columns { age: number[] }
const columns: Columns = { age: [30] };
model.predict(columns);
try {
  // @ts-expect-error The options are typed.
  fitTree(rows, { target: 'hired', maxDepth: 'deep' });
} catch (error) {
  console.log(labels.join(), backend, error instanceof TheoremkitError, solvePositiveDefinite([[4]], [12])[0]);
}
`;

const everything = (scope) => `${library(scope)}
import { readFile } from '${scope}/io/node';
import { treeToSvg } from '${scope}/report';

const { table } = await readFile('rows.csv');
console.log(treeToSvg(fitTree(table, { target: 'hired' }).model).slice(0, 4));
`;

function pack(...flags) {
  const folder = scratchFolder();
  run('npm', ['pack', '--pack-destination', folder, ...flags]);
  return readdirSync(folder).map((file) => join(folder, file));
}

/** Installs in a new project outside the checkout, then compiles `source` strictly and runs it. */
function installAndRun(packages, source) {
  const cwd = scratchFolder({ 'package.json': '{"type":"module"}', 'main.ts': source, 'rows.csv': CSV });
  run('npm', ['install', '--no-audit', '--no-fund', ...packages], { cwd });
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  run(process.execPath, [tsc, '--strict', '--module', 'nodenext', '--target', 'es2023', 'main.ts'], { cwd });
  return { cwd, printed: run(process.execPath, ['main.js'], { cwd }) };
}

test('one library with core, from tarballs', () => {
  const tarballs = pack('-w', 'packages/core', '-w', 'packages/splinter-trees');
  expect(installAndRun(tarballs, library('@theoremkit')).printed).toBe('no,yes wasm true 3\n');
});

test.each([
  ['every package, from tarballs', '@theoremkit', () => pack('--workspaces')],
  ['the root package, from its tarball', 'theoremkit', () => pack()],
  ['the root package, from the last commit in git', 'theoremkit', () => [`git+${pathToFileURL(ROOT)}`]],
])('%s', (_, scope, packages) => {
  const { cwd, printed } = installAndRun(packages(), everything(scope));
  expect(printed).toBe('no,yes wasm true 3\n<svg\n');
  const command = join(cwd, 'node_modules/.bin/theoremkit');
  const result = run(command, ['tree', 'rows.csv', '--target', 'hired', '--where', 'age < 45', '--json'], { cwd });
  expect(JSON.parse(result)).toMatchObject({ rows: 3, backend: 'wasm', stats: { errors: 0 } });
});
