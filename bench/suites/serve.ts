import type { Part } from '../result.js';
import { passThrough, raceTime } from '../serve/latency.js';
import { concurrentRaces, memoryGrowth } from '../serve/load.js';
import { withRig } from '../serve/rig.js';

export default {
  pass: () => withRig(passThrough),
  race: () => withRig(raceTime),
  concurrent: () => withRig(concurrentRaces),
  memory: () => withRig(memoryGrowth),
} satisfies Record<string, Part>;
