import type { Part } from '../result.js';
import { besideInstruct } from '../steering/instruct.js';
import { memory } from '../steering/memory.js';
import { head, headVariants, secondOpinion, sparsity, sweep } from '../steering/quality.js';
import { closedGate, headSpeed, rewardAgainstTime, sparseSpeed } from '../steering/speed.js';

export default {
  sweep,
  sparsity,
  head,
  'head-variants': headVariants,
  judge: secondOpinion,
  instruct: besideInstruct,
  'sparse-speed': sparseSpeed,
  'head-speed': headSpeed,
  'closed-gate': closedGate,
  plot: rewardAgainstTime,
  memory,
} satisfies Record<string, Part>;
