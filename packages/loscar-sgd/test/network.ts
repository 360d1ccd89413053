// The real workers and reducer, on a simulated clock and a link that delays, fails and dies.
import { createRandom } from '@theoremkit/core';
import { vi } from 'vitest';
import { runReducer, runWorker } from '../src/index.js';
import { MemoryStore } from '../src/protocol/memory-store.js';
import { tangledStep } from './support.js';

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export const INIT = Float64Array.of(3, -1, 4, 1, -5);

/** Runs `scenario` to its end, with timers that take no time. */
export async function onSimulatedClock(scenario) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  // Steps here wait on timers, so the turns of the event loop between them would only cost time.
  vi.stubGlobal('setImmediate', (callback) => callback());
  try {
    const outcome = scenario();
    outcome.catch(() => {});
    await vi.runAllTimersAsync();
    return await outcome;
  } finally {
    vi.unstubAllGlobals();
    vi.useRealTimers();
  }
}

export class Network {
  store = new MemoryStore();
  /** Every result that a reducer was told it had committed. */
  commits = [];
  /** What reducers have reported. */
  history = [];

  constructor({ latencyMs = 5, failureRate = 0, seed = 0, logCopies = 0, ...shared } = {}) {
    Object.assign(this, { latencyMs, failureRate, logCopies, random: createRandom(seed) });
    this.shared = { init: INIT, timeoutMs: 80_000, ...shared };
  }

  worker(id, { stepMs = 2, core = tangledStep(), ...options } = {}) {
    const step = async (x, context) => {
      await sleep(typeof stepMs === 'function' ? stepMs(context) : stepMs);
      return core(x, context);
    };
    return this.#start(runWorker, { id, step, window: { steps: 2 }, ...options });
  }

  reducer({ onProgress, ...options }) {
    const report = ({ model, fraction, ...record }) => {
      this.history.push(record);
      return onProgress?.({ model, fraction, ...record });
    };
    return this.#start(runReducer, { density: 0.4, rounds: 6, ...options, onProgress: report });
  }

  /** A party has its `outcome`, which is its result or its error. Killing it leaves it no last word. */
  #start(run, options) {
    const controller = new AbortController();
    const party = {
      isDead: false,
      downUntil: 0,
      abort: () => controller.abort(new Error('aborted')),
      kill() {
        party.isDead = true;
        controller.abort(new Error('killed'));
      },
    };
    const transport = { kind: 'test', connect: () => this.#connect(party) };
    party.outcome = run({ ...this.shared, transport, signal: controller.signal, ...options }).catch((error) => error);
    return party;
  }

  #connect(party) {
    const link = this.store.connect();
    const travel = async () => {
      if (party.isDead) throw new Error('dead');
      await sleep(this.latencyMs);
      if (performance.now() < party.downUntil || this.random.float() < this.failureRate) throw new Error('dropped');
    };
    const remote =
      (name) =>
      async (...parameters) => {
        await travel();
        const answer = await link[name](...parameters);
        if (name === 'commit' && answer) this.commits.push({ ...parameters[0], values: parameters[0].values.slice() });
        await travel();
        return answer;
      };
    const names = Object.keys(link).filter((name) => !['close', 'logCopies'].includes(name));
    return {
      ...Object.fromEntries(names.map((name) => [name, remote(name)])),
      close: link.close,
      logCopies: this.logCopies,
    };
  }
}
