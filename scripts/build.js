// Builds every package and the root bundle. Silent unless it fails, so that a command's own output stays clean.
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';

const turbo = createRequire(import.meta.url).resolve('turbo/bin/turbo');
const { status, stdout, stderr } = spawnSync(process.execPath, [turbo, 'run', 'build', 'bundle'], {
  cwd: new URL('..', import.meta.url),
  env: { ...process.env, TURBO_TELEMETRY_DISABLED: '1' },
  encoding: 'utf8',
});
if (status !== 0) {
  console.error(stdout, stderr);
  process.exit(1);
}
