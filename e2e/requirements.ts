import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { describe, test } from 'vitest';

export const ROOT = resolve(import.meta.dirname, '..');

/** True under `npm run test:models`, where model tests use pretrained weights in place of generated ones. */
export const PRETRAINED = import.meta.env.MODE === 'pretrained';

/** Runs a suite with what it needs. Without that it is skipped, except in CI, where it fails. */
function describeWith(title, found, missing, suite) {
  if (found) return describe(title, () => suite(found));
  return test(title, ({ skip }) => {
    if (process.env.CI) throw new Error(`Missing: ${missing}`);
    console.warn(`Skipped "${title}". Missing: ${missing}`);
    skip();
  });
}

/** `suite` gets a function from a name such as `adult/adult.csv` to its path. `THEOREMKIT_DATA=none` skips it even in CI. */
export function describeWithData(title, suite) {
  if (process.env.THEOREMKIT_DATA === 'none') {
    return test(title, ({ skip }) => {
      console.warn(`Skipped "${title}", as THEOREMKIT_DATA is none.`);
      skip();
    });
  }
  const folder = process.env.THEOREMKIT_DATA && resolve(ROOT, process.env.THEOREMKIT_DATA);
  const locate = folder && existsSync(folder) && ((name) => join(folder, name));
  describeWith(title, locate, 'the folder of data sets in THEOREMKIT_DATA (see docs/benchmarks.md)', suite);
}

/** `suite` gets the path of the first such program that `accepts` allows. */
export function describeWithProgram(title, program, suite, accepts = () => true) {
  const path = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, program))
    .find((candidate) => existsSync(candidate) && accepts(candidate));
  describeWith(title, path, `the program ${program} on PATH`, suite);
}
