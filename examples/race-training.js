// Trains one policy in four ways, and plots how racing inverts its gradient: node examples/race-training.js
//
// The policy has one weight: the logit of thinking rather than guessing. Thinking is right more often, but only when
// it goes on for long, and those are the rollouts that lose a race. Time is simulated, at a millisecond a token
// and with no limit on slots. `npm run bench -- apr-spw training` has that limit.
import { mkdir, writeFile } from 'node:fs/promises';
import { advantages, BiasMonitor, earlyAdvantages, replayRace } from '@theoremkit/apr-spw';
import { createRandom } from '@theoremkit/core';
import { racingRunsToSvg } from '@theoremkit/report';

const [N, K, RACES_PER_STEP, STEPS, LEARNING_RATE] = [16, 8, 8, 600, 0.25];
/** Racing runs sample from the policy of this many steps ago, as an asynchronous trainer does. */
const LAG = 4;
/** The chance that thinking is right: the mean of sigmoid(1 + 3z). A guess is right half the time. */
const THINKING_REWARD = 0.6132;

/** @typedef {{ thinks: boolean, tokens: number, reward: number, chance: number }} Rollout */
/** @typedef {{ rollout: Rollout, weight: number }} Term A rollout's part in the loss. */

const sigmoid = (/** @type {number} */ x) => 1 / (1 + Math.exp(-x));
const chanceOf = (/** @type {boolean} */ thinks, /** @type {number} */ logit) => sigmoid(thinks ? logit : -logit);
/** ∇ log π of a rollout. */
const scoreOf = (/** @type {Rollout} */ { thinks }, /** @type {number} */ logit) => Number(thinks) - sigmoid(logit);

/**
 * @param {number} logit
 * @param {import('@theoremkit/core').Random} random
 * @returns {Rollout}
 */
function sample(logit, random) {
  const [thinks, z] = [random.float() < sigmoid(logit), random.normal()];
  const reward = Number(random.float() < (thinks ? sigmoid(1 + 3 * z) : 0.5));
  return { thinks, reward, tokens: (thinks ? 600 : 200) * Math.exp(0.6 * z), chance: chanceOf(thinks, logit) };
}

/**
 * @param {string} name
 * @param {{ k: number, ratios?: boolean, corrected?: boolean, monitor?: BiasMonitor }} method
 */
function train(name, { k, ratios = false, corrected = false, monitor }) {
  const random = createRandom(1);
  const logits = [0];
  /** @type {{ reward: number, time: number, egi?: number | null }[]} */
  const steps = [{ reward: (0.5 + THINKING_REWARD) / 2, time: 0 }];
  /** @type {{ readyAt: number, terms: Term[] }[]} */
  let pending = [];

  for (let step = 0, now = 0; step < STEPS; step++) {
    const [logit, behaviour] = [logits[step], logits[k === N ? step : Math.max(0, step - LAG)]];
    const startedAt = now;
    for (let r = 0; r < RACES_PER_STEP; r++) {
      const rollouts = Array.from({ length: N }, () => sample(behaviour, random));
      const latencies = rollouts.map(({ tokens }) => tokens);
      const result = replayRace(latencies, { k, probes: 2, seed: step * RACES_PER_STEP + r });
      const kept = result.kept.map(({ index }) => rollouts[index]);
      const rewards = kept.map(({ reward }) => reward);
      const learn = (/** @type {number} */ delay, /** @type {number[]} */ parts, /** @type {number} */ divisor) =>
        pending.push({
          readyAt: startedAt + delay,
          terms: parts.map((advantage, i) => ({ rollout: kept[i], weight: advantage / divisor })),
        });
      if (corrected) {
        const { early, late } = advantages(result, rewards);
        learn(result.cutoffMs, early, N);
        learn(result.settledMs, late, N);
      } else {
        // The winners pass for the whole group. The probes serve only the monitor.
        learn(result.cutoffMs, earlyAdvantages(rewards.slice(0, k), { n: k }), k);
      }
      const scores = kept.map((rollout) => scoreOf(rollout, behaviour));
      monitor?.add(result, rewards, scores);
      now = Math.max(now, startedAt + result.cutoffMs);
    }

    let gradient = 0;
    for (const { rollout, weight } of pending.flatMap(({ readyAt, terms }) => (readyAt <= now ? terms : []))) {
      // V-trace's truncated ratio of the policy now to the one that sampled.
      const ratio = ratios ? Math.min(1, chanceOf(rollout.thinks, logit) / rollout.chance) : 1;
      gradient += (ratio * weight * scoreOf(rollout, logit)) / RACES_PER_STEP;
    }
    pending = pending.filter(({ readyAt }) => readyAt > now);
    logits.push(logit + LEARNING_RATE * gradient);
    const reward = 0.5 + (THINKING_REWARD - 0.5) * sigmoid(logits[step + 1]);
    steps.push({ reward, time: now / 1000, egi: monitor?.report().egi });
  }
  return { name, steps, thinking: sigmoid(logits[STEPS]) };
}

const monitor = new BiasMonitor({ window: 1024 });
const runs = [
  train('Wait for all', { k: N }),
  train('Naive racing', { k: K, monitor }),
  train('Corrected racing', { k: K, ratios: true, corrected: true }),
  train('Naive racing with V-trace', { k: K, ratios: true }),
];
for (const { name, steps, thinking } of runs) {
  const { reward, time } = steps[STEPS];
  console.log(`${name.padEnd(26)} reward ${reward.toFixed(3)}, P(think) ${thinking.toFixed(2)}, ${time.toFixed(0)} s`);
}

const { alarmAtRace } = monitor.report();
const alarmStep = alarmAtRace === null ? undefined : Math.ceil(alarmAtRace / RACES_PER_STEP);
const [waiting, naive] = runs.map(({ steps }) => steps);
const inverted = naive.findIndex(({ egi }) => (egi ?? 0) < 0);
const parted = naive.findIndex(({ reward }, step) => waiting[step].reward - reward > 0.05);
console.log(`The alarm is raised at step ${alarmStep}, and EGI is below 0 at step ${inverted}.`);
console.log(`The rewards are 0.05 apart at step ${parted}.`);

await mkdir('out', { recursive: true });
await writeFile('out/example-racing.svg', racingRunsToSvg(runs, { alarmStep }));
console.log('Wrote out/example-racing.svg');
