import type { Part } from '../result.js';
import { paperExperiment } from '../training/a9a.js';
import { manyWorkers, memoryInThreads, memoryOverRedis, wireBytes } from '../training/load.js';
import { slowLink } from '../training/slow-link.js';

export default {
  a9a: paperExperiment,
  'slow-link': slowLink,
  bytes: wireBytes,
  'memory-redis': memoryOverRedis,
  'memory-threads': memoryInThreads,
  'many-workers': manyWorkers,
} satisfies Record<string, Part>;
