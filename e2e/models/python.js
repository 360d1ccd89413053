import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';

/**
 * Runs a program, with all that it prints on standard error.
 * @param {string} program
 * @param {string[]} args
 */
export function runAside(program, args) {
  execFileSync(program, args, { stdio: ['ignore', 2, 2] });
}

/**
 * The interpreter of a virtual environment in `folder` that has the packages in `list`, made on first use.
 * @param {string} list The path of a requirements file.
 * @param {string} folder
 * @returns {string}
 */
export function pythonWith(list, folder) {
  const python = join(folder, 'bin/python');
  const stamp = join(folder, 'installed-requirements');
  const requirements = readFileSync(list, 'utf8');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === requirements) return python;
  console.error(`Installing the Python packages in ${basename(list)}…`);
  runAside('python3', ['-m', 'venv', folder]);
  runAside(python, ['-m', 'pip', 'install', '-qr', list]);
  writeFileSync(stamp, requirements);
  return python;
}
