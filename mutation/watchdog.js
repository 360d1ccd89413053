export const IDLE = 'waits for ever';
const TICK_MS = 500;
const IDLE_TICKS = 3;
const IDLE_MS_PER_TICK = 2;

export function processorMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * Calls `onStuck` if this process spends `limitMs` of processor time or falls idle, and returns how to stop watching.
 * A busy machine causes neither, whereas it would run out a limit on the clock.
 * @param {number} limitMs
 * @param {(reason: string) => void} onStuck
 */
export function watch(limitMs, onStuck) {
  const start = processorMs();
  let last = start;
  let idleTicks = 0;
  const timer = setInterval(() => {
    const now = processorMs();
    idleTicks = now - last < IDLE_MS_PER_TICK ? idleTicks + 1 : 0;
    last = now;
    if (now - start > limitMs) onStuck(`still running after ${Math.round(limitMs / 1000)} s of processor time`);
    if (idleTicks >= IDLE_TICKS) onStuck(IDLE);
  }, TICK_MS);
  return () => clearInterval(timer);
}
