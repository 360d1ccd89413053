import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ROOT } from './requirements.js';

// `npm run` passes its own settings down, and they would point a nested npm back at this repository.
export const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|config_local)|^INIT_CWD$/.test(name)),
);

/** Runs a program that must succeed, and gives what it printed. */
export function run(program, args, options = {}) {
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd: ROOT,
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    ...options,
  });
  expect(status, `${program} ${args.join(' ')}\n${stdout}\n${stderr}`).toBe(0);
  return stdout;
}

export function theoremkit(args, options) {
  return run(process.execPath, [join(ROOT, 'bin/theoremkit.js'), ...args], options);
}
