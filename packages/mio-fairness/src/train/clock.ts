import type { LongWorkOptions, StopReason } from '@theoremkit/core';
import { LONG_WORK_RULES, type OptionRules, rule, Watch } from '@theoremkit/core/internal';

export interface AsyncWorkOptions extends LongWorkOptions {
  /** Rejects the promise when it aborts. A running solver blocks the thread, so an abort waits for its turn to end. */
  signal?: AbortSignal;
}

export const ASYNC_WORK_RULES: OptionRules<AsyncWorkOptions> = {
  ...LONG_WORK_RULES,
  signal: rule.signal,
};

const YIELD_EVERY_MS = 50;
/** How long the audit of the result may go on once the work must stop. */
const GRACE = { shareOfLimit: 0.03, afterLimitMs: 20, afterStopMs: 500 };
const INTERRUPTED = new Error('The work was stopped.');

/** Time limit, progress and abort for work that is split into stages. */
export class Clock {
  readonly #watch: Watch<unknown>;
  readonly #options: AsyncWorkOptions;
  #yieldedAtMs = 0;
  #reservedMs = 0;
  #stage = { from: 0, to: 1 };

  constructor(options: AsyncWorkOptions) {
    options.signal?.throwIfAborted();
    this.#options = options;
    this.#watch = new Watch<unknown>(options, {});
  }

  get stoppedBy(): StopReason | null {
    return this.#watch.stoppedBy;
  }

  get remainingMs(): number {
    return Math.max(0, (this.#options.timeLimitMs ?? Infinity) - this.#reservedMs - this.#watch.elapsedMs);
  }

  /** Stops the work early enough for the result to be audited, which takes about as long as the setting up so far. */
  reserveAsMuchAgain(): void {
    this.#reservedMs = Math.min(this.#watch.elapsedMs, (this.#options.timeLimitMs ?? 0) / 3);
  }

  /** Runs work that is of no use unless it ends. It calls `checkpoint` often. `undefined` if it was stopped. */
  attempt<Result>(work: (checkpoint: () => void) => Result): Result | undefined {
    try {
      return work(() => {
        if (this.isOver()) throw INTERRUPTED;
      });
    } catch (error) {
      if (error === INTERRUPTED) return undefined;
      throw error;
    }
  }

  /** For the audit of the result, which has what was reserved and a little more. */
  finishing(): Watch<unknown> {
    const { timeLimitMs = Infinity, signal } = this.#options;
    const leftMs = timeLimitMs * (1 + GRACE.shareOfLimit) + GRACE.afterLimitMs - this.#watch.elapsedMs;
    const stoppedAtMs = this.stoppedBy === 'onProgress' ? GRACE.afterStopMs : Infinity;
    const onProgress = (): unknown => {
      signal?.throwIfAborted();
      if (this.stoppedBy) return undefined;
      this.#watch.report();
      return this.stoppedBy && 'stop';
    };
    return new Watch<unknown>({ timeLimitMs: Math.min(leftMs, stoppedAtMs), onProgress }, {});
  }

  /** Starts a stage that takes this `share` of the work that is left after the previous one. */
  begin(share: number): void {
    const from = this.#stage.to < 1 ? this.#stage.to : 0;
    this.#stage = { from, to: from + (1 - from) * Math.min(share, 0.999) };
    this.#watch.update({ fraction: from });
    this.#watch.report();
  }

  /** For a solver that kept the time itself. */
  expire(): void {
    this.#watch.stoppedBy ??= 'timeLimit';
  }

  /** `fraction` is of the present stage. Without it, the share of the time limit that is used stands in. */
  shouldStop(fraction = this.#watch.elapsedMs / (this.#options.timeLimitMs || Infinity)): boolean {
    const { from, to } = this.#stage;
    this.#watch.update({ fraction: from + (to - from) * Math.min(1, fraction) });
    return this.isOver();
  }

  /** Like {@link shouldStop}, for steps too small to count as progress. */
  isOver(): boolean {
    if (this.#reservedMs > 0 && this.remainingMs === 0) this.expire();
    return this.#watch.shouldStop() || !!this.#options.signal?.aborted;
  }

  /** Like {@link shouldStop}, but also lets the event loop run, without which no timer or click could abort. */
  async pause(fraction?: number): Promise<boolean> {
    const { signal } = this.#options;
    if (signal && this.#watch.elapsedMs - this.#yieldedAtMs >= YIELD_EVERY_MS) {
      await new Promise((resume) => setTimeout(resume));
      this.#yieldedAtMs = this.#watch.elapsedMs;
    }
    const stop = this.shouldStop(fraction);
    signal?.throwIfAborted();
    return stop;
  }
}
