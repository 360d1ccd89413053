import { writeFileSync } from 'node:fs';
import type { MergeRule } from '@theoremkit/loscar-sgd';
import { startProxy } from 'theoremkit-e2e/training/delaying-proxy.js';
import { startRedis } from 'theoremkit-e2e/training/redis-server.js';
import { type Contender, interleave } from '../measure.js';
import { formatMs, type Part, result } from '../result.js';
import { scratchPath } from '../scratch.js';
import type { Trace } from './jobs.js';
import { leastLoss, loadA9a, lossOf, type Rows, SIZE } from './logistic.js';
import { startParty } from './party.js';
import { type Moment, plotLosses } from './plot.js';
import { startPyTorch } from './pytorch.js';

const WORKERS = 2;
const BATCH = 1024;
const WINDOW_MS = 20;
/** Each way, so an average takes two windows to return. */
const DELAY_MS = 20;
const DENSITY = 0.3;
const MOST_ROUNDS = 500;

interface Outcome {
  readonly curve: Moment[];
  readonly roundMs: number;
  readonly stepsPerRound: number;
}

/** The last run's outcome, and the times of all runs. */
type Answer = Outcome & { readonly times: readonly number[] };

/** Times each rule in real processes, to 90% of the way from the first loss to the least. */
export function slowLink(rate: number): Part {
  return async function* () {
    const rows = await loadA9a();
    const data = scratchPath('a9a.f32');
    writeFileSync(data, rows);
    const [first, least] = [lossOf(rows, new Float32Array(SIZE)), leastLoss(rows)];
    const goal = first - 0.9 * (first - least);

    const pytorch = await startPyTorch({ ranks: WORKERS, data, batch: BATCH, windowMs: WINDOW_MS, delayMs: DELAY_MS });
    const redis = await startRedis();
    const proxy = await startProxy(redis.port, { delayMs: DELAY_MS });
    const [reducer, ...workers] = Array.from({ length: WORKERS + 1 }, startParty);
    await Promise.all(workers.map((worker) => worker.run('warmUp', { data, batch: BATCH })));

    let runs = 0;
    const ours = async (rule: MergeRule, density: number, rounds: number): Promise<Trace[]> => {
      const runId = `run ${runs++}`;
      const method = { size: SIZE, workers: WORKERS, density, rounds, rule, isLogistic: true };
      const job = { url: proxy.url, runId, data, batch: BATCH, rate, windowMs: WINDOW_MS };
      const reduced = reducer.run('reducer', { url: redis.url, runId, ...method });
      const traces = await Promise.all(workers.map((worker, id) => worker.run('logisticWorker', { ...job, id })));
      await reduced;
      return traces;
    };
    // A run that ends short of the goal is taken again with twice the rounds.
    const contender = (train: (rounds: number) => Promise<Trace[]>, density: number): Contender<Answer> => {
      const times: number[] = [];
      let rounds = Math.ceil(0.5 / rate) + 2;
      return async () => {
        for (; rounds < MOST_ROUNDS; rounds *= 2) {
          const answer = outcomeOf(await train(rounds), rows, 2 * WORKERS * 4 * Math.ceil(density * SIZE));
          const ms = timeToReach(answer.curve, goal);
          if (ms === null) continue;
          times.push(ms);
          return { ms, answer: { ...answer, times } };
        }
        throw new Error(`The loss did not fall to ${goal}.`);
      };
    };
    const ourRule = (rule: MergeRule, density = DENSITY): Contender<Answer> =>
      contender((rounds) => ours(rule, density, rounds), density);
    const [corrected, blocking, overwrite, dense, torch] = await interleave(
      [
        ourRule('corrected'),
        ourRule('blocking'),
        ourRule('overwrite'),
        ourRule('blocking', 1),
        contender((rounds) => pytorch.train(rate, rounds), 1),
      ],
      { rounds: 5, warmUps: 0 },
    );
    for (const party of [reducer, ...workers]) party.close();
    await Promise.all([pytorch.close(), proxy.stop(), redis.stop()]);

    const shown = { blocking, overwrite, corrected, 'PyTorch, dense': torch };
    const curves = Object.entries(shown).map(([name, { answer }]) => [name, answer.curve]);
    await plotLosses('training-slow-link', Object.fromEntries(curves), 'milliseconds');
    const describe = ({ ms, answer }: typeof corrected): string =>
      `${formatMs(ms)} (${formatMs(Math.min(...answer.times))} to ${formatMs(Math.max(...answer.times))}; last ${answer.stepsPerRound.toFixed(0)} steps in a round of ${formatMs(answer.roundMs)})`;
    for (const [peer, theirs, target] of [
      ['blocking', blocking, 2],
      ['overwrite', overwrite, 1.1],
      ['blocking at full density', dense, null],
      ['PyTorch’s periodic averaging', torch, null],
    ] as const) {
      const detail = `${describe(corrected)} against ${describe(theirs)}, from ${first.toFixed(4)} to ${goal.toFixed(4)} of ${least.toFixed(4)}`;
      yield result({ case: `slow link, step size ${rate}`, peer, ratio: theirs.ms / corrected.ms, target, detail });
    }
  };
}

/** A round counts as done when its last worker has merged. The clock starts at the first step of any. */
function outcomeOf(traces: readonly Trace[], rows: Rows, bytesPerRound: number): Outcome {
  const startedAt = Math.min(...traces.map((one) => one.startedAt));
  const rounds = traces[0].trace.map((_, r) => traces.map(({ trace }) => trace[r]));
  const curve = rounds.map((states, r) => {
    const mean = states[0].model.map((_, j) => states.reduce((sum, { model }) => sum + model[j], 0) / states.length);
    const time = Math.max(...states.map(({ at }) => at)) - startedAt;
    return { time, bytes: (r + 1) * bytesPerRound, loss: lossOf(rows, mean) };
  });
  return {
    curve: [{ time: 0, bytes: 0, loss: lossOf(rows, new Float32Array(SIZE)) }, ...curve],
    roundMs: curve[curve.length - 1].time / curve.length,
    stepsPerRound: rounds.flat().reduce((sum, { steps }) => sum + steps, 0) / rounds.flat().length,
  };
}

/** Between the ends of two rounds, the loss is taken to fall evenly. */
function timeToReach(curve: readonly Moment[], goal: number): number | null {
  const r = curve.findIndex(({ loss }) => loss <= goal);
  if (r < 1) return null;
  const [before, after] = [curve[r - 1], curve[r]];
  return before.time + ((after.time - before.time) * (before.loss - goal)) / (before.loss - after.loss);
}
