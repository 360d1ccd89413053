import { againstDetect, againstGerryFair, hardCase, scaling } from '../fairness/audit.js';
import { againstFairlearn, heldOut, solvers } from '../fairness/training.js';
import type { Part } from '../result.js';

export default {
  'detect-adult': () => againstDetect('Adult'),
  'detect-acs': () => againstDetect('ACS'),
  gerryfair: againstGerryFair,
  hard: hardCase,
  scaling,
  fairlearn: againstFairlearn,
  'held-out': heldOut,
  solvers,
} satisfies Record<string, Part>;
