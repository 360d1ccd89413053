/** Until a round has been timed, this allows for processes that are still starting. */
const UNTIMED_MS = 30_000;
/** Covers a garbage collection, or a reconnection. */
const LEAST_MS = 500;
const ROUNDS_KEPT = 20;

/**
 * How long to wait for the other workers once enough have sent. Unless it is fixed, it is twice the time that those
 * took, plus twice the longest recent wait for the rest, so it suits rounds of milliseconds and of minutes.
 */
export class Deadline {
  #waitsMs: number[] = [];
  #isFirstRound = true;

  constructor(
    private readonly fixedMs: number | undefined,
    private readonly mostMs: number,
  ) {}

  /** `quorumMs` is how long the round had been open when enough workers had sent. */
  after(quorumMs: number): number {
    const usualMs = this.#waitsMs.length > 0 ? LEAST_MS + 2 * Math.max(...this.#waitsMs) : UNTIMED_MS;
    return this.fixedMs ?? Math.min(usualMs + 2 * quorumMs, this.mostMs);
  }

  /** Notes how long the rest took. The first round tells of start-up, not of speed. */
  noteWait(waitMs: number): void {
    if (!this.#isFirstRound) this.#waitsMs = [...this.#waitsMs, waitMs].slice(-ROUNDS_KEPT);
    this.#isFirstRound = false;
  }
}
