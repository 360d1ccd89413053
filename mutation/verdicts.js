// Verdicts are appended as they come, so an interrupted run loses nothing.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';

/**
 * @typedef {object} Verdict
 * @property {string} key The mutant's.
 * @property {'killed' | 'timed out' | 'survived' | 'uncovered'} status
 * @property {string} trial Names the pass and the state of the tests.
 * @property {string} [test] The test that failed.
 * @property {string} [reason]
 */

/**
 * @param {string} path
 * @returns {Verdict[]} Oldest first.
 */
export function readVerdicts(path) {
  if (!existsSync(path)) return [];
  const lines = readFileSync(path, 'utf8').split('\n').filter(Boolean);
  return lines.map((line) => JSON.parse(line));
}

/**
 * @param {string} path
 * @param {Verdict} verdict
 */
export function recordVerdict(path, verdict) {
  appendFileSync(path, `${JSON.stringify(verdict)}\n`);
}

/** @param {Verdict | undefined} verdict */
export const isCaught = (verdict) => verdict?.status === 'killed' || verdict?.status === 'timed out';
