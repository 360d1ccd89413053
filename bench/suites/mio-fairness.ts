import { againstDetect, againstGerryFair, againstRelease, hardCase, scaling } from '../fairness/audit.js';
import { falseFindings, marginCoverage } from '../fairness/coverage.js';
import { againstFairlearnAtRatio } from '../fairness/ratio.js';
import { againstFairlearn, heldOut, solvers } from '../fairness/training.js';
import type { Part } from '../result.js';

export default {
  'detect-adult': () => againstDetect('Adult'),
  'detect-acs': () => againstDetect('ACS'),
  gerryfair: againstGerryFair,
  command: againstRelease,
  hard: hardCase,
  scaling,
  'ratio-adult': () => againstFairlearnAtRatio('Adult'),
  'ratio-hmda': () => againstFairlearnAtRatio('HMDA'),
  fairlearn: againstFairlearn,
  'held-out': heldOut,
  solvers,
  noise: falseFindings,
  margin: marginCoverage,
} satisfies Record<string, Part>;
