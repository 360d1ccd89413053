import { type OptionRules, rule } from './options.js';

/** Why work ended early. */
export type StopReason = 'timeLimit' | 'onProgress';

export interface Progress {
  readonly elapsedMs: number;
  /** A rough share of the work done, from 0 to 1. */
  readonly fraction: number;
}

/** The options that all long work takes. Stopped either way, it returns its best result so far. */
export interface LongWorkOptions<Detail = unknown> {
  /** Stop after this many milliseconds. Default: no limit. */
  timeLimitMs?: number;
  /** Called at each milestone, and about ten times a second between them. Return `'stop'` to stop. */
  onProgress?: (progress: Progress & Detail) => unknown;
}

export const LONG_WORK_RULES: OptionRules<LongWorkOptions> = {
  timeLimitMs: { expected: 'a number of at least 0', accepts: (value) => typeof value === 'number' && value >= 0 },
  onProgress: rule.callback,
};

const REPORT_EVERY_MS = 100;

/** Keeps the time for one piece of long work, and tells its caller how the work is going. */
export class Watch<Detail> {
  stoppedBy: StopReason | null = null;
  readonly #options: LongWorkOptions<Detail>;
  readonly #startedAt = performance.now();
  #state: Detail & { fraction: number };
  #reportedAtMs = 0;

  constructor(options: LongWorkOptions<Detail>, initial: Detail) {
    this.#options = options;
    this.#state = { ...initial, fraction: 0 };
  }

  get elapsedMs(): number {
    return performance.now() - this.#startedAt;
  }

  /** Records what the next report will say. */
  update(change: Partial<Detail> & { fraction?: number }): void {
    this.#state = { ...this.#state, ...change };
  }

  /** Reports now, however recent the last report. */
  report(): void {
    if (this.stoppedBy) return;
    const answer = this.#options.onProgress?.({ ...this.#state, elapsedMs: this.elapsedMs });
    // Counted from the listener's return, or a slow one would be called again after every step.
    this.#reportedAtMs = this.elapsedMs;
    if (answer === 'stop') this.stoppedBy = 'onProgress';
  }

  /** Cheap enough to call between small steps. Once true, it stays true. */
  shouldStop(): boolean {
    const { timeLimitMs = Infinity, onProgress } = this.#options;
    if (!this.stoppedBy && (timeLimitMs < Infinity || onProgress)) {
      const { elapsedMs } = this;
      if (elapsedMs >= timeLimitMs) this.stoppedBy = 'timeLimit';
      else if (elapsedMs - this.#reportedAtMs >= REPORT_EVERY_MS) this.report();
    }
    return this.stoppedBy !== null;
  }
}
