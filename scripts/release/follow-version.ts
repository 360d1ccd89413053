// Changesets versions the workspaces alone. This gives their version to the root package and the lock file.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { readManifest } from '../workspace.js';

const { version } = readManifest('packages/core');
writeFileSync('package.json', `${JSON.stringify({ ...readManifest('.'), version }, null, 2)}\n`);

const { status } = spawnSync('npm install --package-lock-only --ignore-scripts --no-audit --no-fund', {
  shell: true, // npm is a batch file on Windows
  stdio: 'inherit',
});
if (status !== 0) process.exit(1);
console.log(`Every package is at version ${version}.`);
