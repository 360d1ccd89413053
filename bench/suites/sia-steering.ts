import type { Part } from '../result.js';
import { compareGates } from '../steering/gates-compared.js';
import { besideInstruct } from '../steering/instruct.js';
import { memory } from '../steering/memory.js';
import { bestOf, head, headVariants, secondOpinion, sparsity, sweep } from '../steering/quality.js';
import { closedGate, fullPrecisionSpeed, headSpeed, rewardAgainstTime, sparseSpeed } from '../steering/speed.js';

export default {
  gates: compareGates,
  sparsity,
  sweep: () => sweep([0.1, 0.2, 0.4]),
  'sweep-80': () => sweep([0.8]),
  'best-of': bestOf,
  head,
  'head-variants': headVariants,
  judge: secondOpinion,
  instruct: besideInstruct,
  'sparse-speed': sparseSpeed,
  'sparse-speed-32': fullPrecisionSpeed,
  'head-speed': headSpeed,
  'closed-gate': closedGate,
  plot: rewardAgainstTime,
  memory,
} satisfies Record<string, Part>;
