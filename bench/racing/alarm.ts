import { BiasMonitor, replayRace } from '@theoremkit/apr-spw';
import { createRandom } from '@theoremkit/core';
import { type Result, result } from '../result.js';
import { K, N, sample } from './task.js';

const RUNS = 1000;
const [SOON, LONG] = [128, 1024];

/** The race at which each run's alarm is raised, if it is. It is looked at after every race. */
function alarms(isBiased: boolean, races: number): number[] {
  return Array.from({ length: RUNS }, (_, run) => {
    const random = createRandom(run).stream(String(isBiased));
    const monitor = new BiasMonitor();
    for (let i = 0; i < races; i++) {
      const rollouts = Array.from({ length: N }, () => sample(0, random));
      const latencies = rollouts.map(({ tokens }) => tokens);
      const ended = replayRace(latencies, { k: K, seed: run * races + i });
      // Without bias, a reward has the same law, but comes from another rollout than the latency.
      const rewards = ended.kept.map(({ index }) => (isBiased ? rollouts[index] : sample(0, random)).reward);
      monitor.add(ended, rewards);
    }
    // The alarm is checked by `add`, and stays raised.
    return monitor.report().alarmAtRace ?? Infinity;
  }).sort((a, b) => a - b);
}

export async function* alarm(): AsyncGenerator<Result> {
  const raised = alarms(true, SOON);
  const within = (races: number): number => raised.filter((race) => race <= races).length;
  yield result({
    case: `alarms within ${SOON} races`,
    peer: '95% of runs',
    ratio: within(SOON) / RUNS / 0.95,
    target: 1,
    detail: `${[32, 64, SOON].map((races) => `${within(races)} by race ${races}`).join(', ')}, of ${RUNS} runs; median race ${raised[RUNS / 2]}`,
  });
  const falseAlarms = alarms(false, LONG).filter(Number.isFinite).length;
  yield result({
    case: `false alarms within ${LONG} races`,
    peer: '1% of runs',
    // One is added, so that exactly 1% misses the target and none gives a finite ratio.
    ratio: (0.01 * RUNS) / (falseAlarms + 1),
    target: 1,
    detail: `${falseAlarms} of ${RUNS} runs`,
  });
}
