import { ThreadsPoolWorker } from 'vitest/node';

/**
 * A vitest pool of one thread that outlives a run. Starting a thread and loading vitest into it would otherwise take
 * several times as long as the tests that catch a typical mutant.
 */
export class WarmThread {
  name = 'warm-thread';
  /** @type {ThreadsPoolWorker | undefined} */
  #worker;
  /** @type {string[]} The files that the next run loads anew. */
  stale = [];

  get isWarm() {
    return this.#worker !== undefined;
  }

  /** Ends the thread, and with it any run. */
  async discard() {
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.stop();
  }

  /**
   * @param {import('vitest/node').PoolOptions} options
   * @returns {import('vitest/node').PoolWorker}
   */
  createPoolWorker(options) {
    const wasWarm = this.isWarm;
    const worker = this.#worker ?? new ThreadsPoolWorker(options);
    this.#worker = worker;
    /** @type {Map<string, (value: unknown) => void>} */
    const listeners = new Map();
    let thread = /** @type {import('node:worker_threads').Worker | undefined} */ (undefined);
    /** @param {string} type */
    const answer = (type) =>
      queueMicrotask(() => listeners.get('message')?.({ type, __vitest_worker_response__: true }));

    return {
      name: this.name,
      start: async () => {
        if (!wasWarm) await worker.start();
        thread = /** @type {any} */ (worker).thread;
        if (!wasWarm) thread?.on('error', () => this.#worker === worker && this.discard());
      },
      stop: async () => {
        for (const [event, listener] of listeners) thread?.off(event, listener);
      },
      on(event, listener) {
        listeners.set(event, listener);
        thread?.on(event, listener);
      },
      off: (event, listener) => thread?.off(event, listener),
      deserialize: (data) => data,
      send: (message) => {
        if (message.type === 'start' && wasWarm) answer('started');
        else if (message.type === 'stop') answer('stopped');
        else if (message.type === 'run') {
          // A thread is told the configuration only as it starts, and the filter on test names is part of it.
          const { serializedConfig: config } = options.project;
          thread?.postMessage({
            ...message,
            context: { ...message.context, config, invalidates: this.stale.splice(0) },
          });
        } else thread?.postMessage(message);
      },
    };
  }
}
