// What the benchmarks run in processes of their own. See party.ts.

import { readFileSync } from 'node:fs';
import { type MergeRule, runReducer, runWorker, type TrainingProgress, type Transport } from '@theoremkit/loscar-sgd';
import { redisTransport } from '@theoremkit/loscar-sgd/redis';
import { trainInThreads } from '@theoremkit/loscar-sgd/threads';
import { createClient } from 'redis';
import { peakBytes } from '../peak-memory.js';
import { logisticStep, SIZE } from './logistic.js';
import quadraticStep from './quadratic.js';

interface Place {
  readonly url: string;
  readonly runId: string;
}

interface Method {
  readonly size: number;
  readonly workers: number;
  readonly density: number;
  readonly rounds: number;
}

export interface Trace {
  /** Of the first step. Times are milliseconds since 1970, so that processes share them. */
  readonly startedAt: number;
  /** The wall time spent inside steps. */
  readonly computeMs: number;
  readonly trace: readonly { at: number; model: number[]; steps: number }[];
}

/** Resident bytes: before the run, after each round, and at their highest. */
export interface Footprint {
  readonly before: number;
  readonly byRound: readonly number[];
  readonly peak: number;
}

const now = (): number => performance.timeOrigin + performance.now();
const onesOf = (size: number) => (): Float32Array => new Float32Array(size).fill(1);
const PACE = { window: { steps: 1 }, maxOverlapSteps: 1 };

async function over<Answer>({ url, runId }: Place, work: (transport: Transport) => Promise<Answer>): Promise<Answer> {
  const client = await createClient({ url }).connect();
  return work(redisTransport({ client, runId })).finally(() => client.destroy());
}

async function footprintOf(run: (onProgress: () => void) => Promise<unknown>): Promise<Footprint> {
  const before = process.memoryUsage.rss();
  const byRound: number[] = [];
  await run(() => void byRound.push(process.memoryUsage.rss()));
  return { before, byRound, peak: peakBytes() };
}

export const jobs = {
  /** Also gives the processor's time and the wall time by round. */
  reducer: ({ url, runId, size, ...method }: Place & Method) =>
    over({ url, runId }, async (transport) => {
      const clocks: { cpuMs: number; wallMs: number }[] = [];
      const footprint = await footprintOf((sample) => {
        const onProgress = (): void => {
          const { user, system } = process.cpuUsage();
          clocks.push({ cpuMs: (user + system) / 1000, wallMs: now() });
          sample();
        };
        return runReducer({ ...method, transport, init: onesOf(size), minWorkers: method.workers, onProgress });
      });
      return { ...footprint, clocks };
    }),

  /** Any number of workers, on a quadratic. */
  workers: ({ ids, size, ...place }: Place & { ids: number[]; size: number }) =>
    over(place, (transport) =>
      footprintOf((onProgress) =>
        Promise.all(
          ids.map((id) => runWorker({ transport, id, init: onesOf(size), step: quadraticStep(), ...PACE, onProgress })),
        ),
      ),
    ),

  threads: ({ size, ...method }: Method) =>
    footprintOf((onProgress) =>
      trainInThreads({
        ...method,
        ...PACE,
        module: new URL('quadratic.js', import.meta.url),
        init: onesOf(size),
        onProgress,
      }),
    ),

  /** Runs until the mean worker has taken `steps`, however fast the machine is just then. */
  logisticReducer: (job: Place & { workers: number; density: number; rule: MergeRule; steps: number }) =>
    over(job, async (transport): Promise<null> => {
      const { workers, density, rule } = job;
      let taken = 0;
      const onProgress = ({ contributions }: TrainingProgress): unknown => {
        for (const past of contributions.flatMap(({ earlierRounds }) => earlierRounds)) {
          taken += past.windowSteps + past.overlapSteps;
        }
        return taken >= workers * job.steps && 'stop';
      };
      const init = new Float32Array(SIZE);
      await runReducer({ transport, init, workers, minWorkers: workers, density, rule, rounds: 1e6, onProgress });
      return null;
    }),

  logisticWorker: (job: Place & { id: number; data: string; batch: number; rate: number; windowMs: number }) =>
    over(job, async (transport): Promise<Trace> => {
      const inner = logisticStep(readRows(job.data), job.batch, job.rate);
      const trace: Trace['trace'][number][] = [];
      let [startedAt, computeMs] = [0, 0];
      await runWorker({
        transport,
        id: job.id,
        init: new Float32Array(SIZE),
        window: { ms: job.windowMs },
        step(x, context) {
          const start = now();
          startedAt ||= start;
          inner(x, context);
          computeMs += now() - start;
        },
        onProgress: ({ model, windowSteps, overlapSteps }) =>
          trace.push({ at: now(), model: [...model], steps: windowSteps + overlapSteps }),
      });
      return { startedAt, computeMs, trace };
    }),
};

let rows: Float32Array | undefined;
function readRows(path: string): Float32Array {
  rows ??= new Float32Array(readFileSync(path).buffer);
  return rows;
}

process.on('message', async ({ name, job }: { name: keyof typeof jobs; job: never }) => {
  process.send?.({ answer: await jobs[name](job) });
});
process.on('disconnect', () => process.exit());
