import { estimatorError } from '../noisy/estimator.js';
import { fairnessUnderNoise } from '../noisy/quality.js';
import { againstFairlearn } from '../noisy/speed.js';
import { LEVELS, TASKS } from '../noisy/tasks.js';
import type { Part } from '../result.js';

const byTask = TASKS.flatMap((task): [string, Part][] => {
  const name = task.set.name.toLowerCase();
  return [
    [`${name}-estimator`, estimatorError(task)],
    ...LEVELS.map((level): [string, Part] => [`${name}-${level.name}`, fairnessUnderNoise(task, level)]),
  ];
});

export default { speed: againstFairlearn, ...Object.fromEntries(byTask) } satisfies Record<string, Part>;
