import { existsSync, readFileSync } from 'node:fs';

/** On Linux a child's `maxRSS` starts at what its parent held, so it would depend on the parts that ran before. */
export function peakBytes(): number {
  if (!existsSync('/proc/self/status')) return 1024 * process.resourceUsage().maxRSS;
  return 1024 * Number(/^VmHWM:\s*(\d+)/m.exec(readFileSync('/proc/self/status', 'utf8'))?.[1]);
}
