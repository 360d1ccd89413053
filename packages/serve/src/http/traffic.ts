import type { ServerResponse } from 'node:http';
import type { Settings } from '../options.js';
import { ApiError, toApiError } from './api-error.js';
import { Exchange } from './exchange.js';
import { redactor } from './secrets.js';

/** For the last errors to reach their clients. */
const FAREWELL_MS = 1000;

const shuttingDown = (): ApiError => new ApiError(503, 'shutting_down', 'The server is shutting down.');

/** The requests under way: their limit, their records and their end. */
export class Traffic {
  readonly #open = new Set<Exchange>();
  readonly #redact: (message: string) => string;
  #isDraining = false;

  constructor(private readonly settings: Settings) {
    this.#redact = redactor(settings);
  }

  /** Runs `work`, and answers for it if it fails. */
  async handle(
    route: string | null,
    response: ServerResponse,
    work: (exchange: Exchange) => Promise<void>,
  ): Promise<void> {
    const startedAt = performance.now();
    const exchange = new Exchange(response, this.settings.timeoutMs, this.#redact);
    let failure: ApiError | undefined;
    try {
      await work(exchange);
    } catch (error) {
      failure = toApiError(exchange.signal.aborted ? exchange.signal.reason : error);
      exchange.fail(failure);
    }
    this.settings.onRequest?.({
      route,
      mode: exchange.mode,
      status: failure?.status ?? response.statusCode,
      error: failure?.code ?? null,
      ms: performance.now() - startedAt,
    });
  }

  /** Takes a place before the body is read, so that the two limits together bound the memory. */
  enter(exchange: Exchange): void {
    const { maxConcurrent } = this.settings;
    if (this.#isDraining) throw shuttingDown();
    if (this.#open.size >= maxConcurrent) {
      const message = `The limit of ${maxConcurrent} requests at once is reached (--max-concurrent). Try again soon.`;
      throw new ApiError(429, 'too_many_requests', message);
    }
    this.#open.add(exchange);
    exchange.closed.then(() => this.#open.delete(exchange));
  }

  async drain(): Promise<void> {
    this.#isDraining = true;
    await this.#allClosed(this.settings.drainMs);
    for (const exchange of this.#open) exchange.abort(shuttingDown());
    await this.#allClosed(FAREWELL_MS);
  }

  #allClosed(patienceMs: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, patienceMs);
      Promise.all(Array.from(this.#open, ({ closed }) => closed)).then(() => {
        clearTimeout(timer);
        resolve();
      });
    });
  }
}
