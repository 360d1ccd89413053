import { stakesOf } from '../src/fit/examples.js';
import { readDecisions } from '../src/groups/decisions.js';
import { subgroupClass } from '../src/search/condition.js';
import { buildProblem } from '../src/train/problem.js';

/** The training problem on the bits x0, x1, … as they are. */
export function problemOf(rows, bits, options) {
  const { attributes, outcome: target, weights } = readDecisions(rows, { ...options, outcome: 'y' });
  const features = Array.from({ length: bits }, (_, j) => Uint8Array.from(rows, (row) => row[`x${j}`]));
  const stakes = stakesOf({ target, weights }, options.balanceClasses);
  return buildProblem(
    { features, attributes, truth: target.flags, weights, stakes },
    options.measure,
    subgroupClass(options, attributes),
  );
}
