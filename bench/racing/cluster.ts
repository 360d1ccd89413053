import { setImmediate as nextTurn } from 'node:timers/promises';

interface Job {
  readonly tokens: number;
  readonly priority: number;
  readonly finish: () => void;
  endsAt?: number;
}

/** A server in simulated time. Each of its slots writes one token in a unit of time, and other requests queue. */
export class Cluster {
  now = 0;
  /** The time for which slots were held, also by rollouts that were aborted. */
  slotTime = 0;
  private readonly queued = new Set<Job>();
  private readonly running = new Set<Job>();

  constructor(private readonly slots: number) {}

  /** The lowest `priority` gets the next free slot. */
  generate(tokens: number, priority: number, signal: AbortSignal): Promise<void> {
    return new Promise((finish) => {
      const job = { tokens, priority, finish };
      this.queued.add(job);
      signal.addEventListener('abort', () => this.queued.delete(job) || this.running.delete(job));
    });
  }

  /** Lets time pass, one finished request after another, until `work` is done. */
  async runUntil(work: Promise<unknown>): Promise<void> {
    let isDone = false;
    const watched = work.finally(() => {
      isDone = true;
    });
    for (await nextTurn(); !isDone; await nextTurn()) {
      const waiting = [...this.queued].sort((a, b) => a.priority - b.priority);
      for (const job of waiting.slice(0, this.slots - this.running.size)) {
        this.queued.delete(job);
        this.running.add(Object.assign(job, { endsAt: this.now + job.tokens }));
      }
      const next = [...this.running].reduce((a, b) => (Number(b.endsAt) < Number(a.endsAt) ? b : a));
      this.slotTime += this.running.size * (Number(next.endsAt) - this.now);
      this.now = Number(next.endsAt);
      this.running.delete(next);
      next.finish();
    }
    await watched;
  }
}
