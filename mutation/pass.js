import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Stryker } from '@stryker-mutator/core';
import { readVerdicts, recordVerdict } from './verdicts.js';

/**
 * @typedef {object} Job
 * @property {string} library
 * @property {import('./mutants.js').Mutant[]} mutants
 * @property {string} trial
 * @property {string} verdictsPath
 * @property {number} [cases] For each property, if not the usual number.
 * @property {number} [budgetMs] Of tests for each mutant, if not all that reach it.
 */

const HOUR_MS = 3_600_000;

/**
 * Has Stryker try the job's mutants, and leaves a verdict on each.
 * @param {Job} job
 */
export async function runPass(job) {
  const { library, mutants, trial, verdictsPath, cases } = job;
  process.env.MUTATION_JOB = resolve(`out/mutation/${library}.job.json`);
  process.env.MUTATION_LIBRARY = library;
  if (cases) process.env.FC_RUNS = String(cases);
  else delete process.env.FC_RUNS;
  writeFileSync(process.env.MUTATION_JOB, JSON.stringify(job));

  const ranges = mutants.map(
    ({ path, location: { start, end } }) => `${path}:${start.line + 1}:${start.column}-${end.line + 1}:${end.column}`,
  );
  const results = await new Stryker(
    /** @type {import('@stryker-mutator/api/core').PartialStrykerOptions} */ ({
      // Instrumented code is slow, so the rest stays as it is.
      mutate: [...new Set(ranges)],
      plugins: ['./mutation/runner.js'],
      testRunner: 'batches',
      vitest: { configFile: 'mutation/vitest.config.js', related: false },
      concurrency: 1,
      // The runner has its own watchdog.
      timeoutMS: HOUR_MS,
      dryRunTimeoutMinutes: 60,
      ignorePatterns: ['/bench', '/docs', '/e2e', '/out', '/.*', 'dist', '.turbo'],
      tempDirName: `out/mutation/${library}.sandbox`,
      cleanTempDir: 'always',
      tsconfigFile: 'none',
      disableTypeChecks: false,
      reporters: [],
      logLevel: process.env.MUTATION_LOG ?? 'error',
    }),
  ).runMutationTest();

  // The runner never hears of a mutant that no test reaches, and cannot record one that takes its process down.
  const tried = new Set(readVerdicts(verdictsPath).flatMap((past) => (past.trial === trial ? [past.key] : [])));
  for (const { key, path, location, replacement } of mutants.filter(({ key }) => !tried.has(key))) {
    const result = results.find(
      (other) =>
        other.fileName === resolve(path) &&
        other.replacement === replacement &&
        other.location.start.line === location.start.line + 1 &&
        other.location.start.column === location.start.column + 1 &&
        other.location.end.column === location.end.column + 1,
    );
    if (result?.status === 'NoCoverage') recordVerdict(verdictsPath, { key, trial, status: 'uncovered' });
    else if (result?.status === 'RuntimeError') {
      recordVerdict(verdictsPath, { key, trial, status: 'timed out', reason: 'takes the process down, twice' });
    } else throw new Error(`Stryker gave no verdict on ${key}: ${result?.status}`);
  }
}
