import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { abortable } from '@theoremkit/core/internal/work';
import type { RequestRecord } from '../options.js';
import { ApiError } from './api-error.js';

const JSON_TYPE = { 'content-type': 'application/json' };
// The last one keeps nginx from holding events back.
const EVENTS = { 'content-type': 'text/event-stream', 'cache-control': 'no-cache', 'x-accel-buffering': 'no' };
const ERROR_HEADERS: Record<string, OutgoingHttpHeaders> = {
  invalid_api_key: { 'www-authenticate': 'Bearer' },
  too_many_requests: { 'retry-after': '1' },
  shutting_down: { 'retry-after': '1', connection: 'close' },
};
// OpenAI's clients would race again unasked. Long rollouts fail more often, so that would favour short ones.
const NO_RETRY = { 'x-should-retry': 'false' };

/** One request's reply, and the signal that ends all the work for it. */
export class Exchange {
  mode: RequestRecord['mode'] = null;
  /** Resolves when the reply has been sent, or the connection is gone. */
  readonly closed: Promise<void>;
  readonly #controller = new AbortController();
  readonly signal: AbortSignal = this.#controller.signal;

  constructor(
    private readonly response: ServerResponse,
    private readonly timeoutMs: number,
    readonly redact: (message: string) => string,
  ) {
    this.closed = new Promise((resolve) => {
      // A pipelined response that waits its turn has no socket yet, and is never told that the connection is gone.
      const shared = response.socket ? undefined : response.req.socket.setMaxListeners(0);
      const close = (): void => {
        shared?.off('close', close);
        if (!response.writableEnded) this.abort(new ApiError(499, 'hung_up', 'The client hung up.'));
        resolve();
      };
      response.once('close', close);
      shared?.once('close', close);
    });
  }

  abort(reason: ApiError): void {
    this.#controller.abort(reason);
  }

  send(status: number, body: string | Buffer, headers: OutgoingHttpHeaders = {}): void {
    this.response.writeHead(status, { ...JSON_TYPE, ...headers, 'content-length': Buffer.byteLength(body) });
    this.end(body);
  }

  /** Until this or the first write, a failure can still have its own status. */
  startEvents(headers: OutgoingHttpHeaders = {}): void {
    if (!this.response.headersSent) this.response.writeHead(200, { ...EVENTS, ...headers });
  }

  /** Writes whole server-sent events, and waits while the client lags. */
  async write(events: string | Buffer): Promise<void> {
    this.signal.throwIfAborted();
    this.startEvents();
    if (this.response.write(events)) return;
    const timer = this.#dropAfterTimeout();
    const drained = new Promise((resolve) => this.response.once('drain', resolve));
    await abortable(drained, this.signal).finally(() => clearTimeout(timer));
  }

  end(last?: string | Buffer): void {
    if (this.response.end(last).writableFinished) return;
    const timer = this.#dropAfterTimeout();
    this.closed.then(() => clearTimeout(timer));
  }

  /** In a stream, the error is the last event, which OpenAI's clients throw. */
  fail(error: ApiError): void {
    this.abort(error);
    if (this.response.destroyed || this.response.writableEnded) return;
    const { status, code, message, param } = error;
    const body = JSON.stringify(new ApiError(status, code, this.redact(message), param));
    if (this.response.headersSent) this.end(`data: ${body}\n\n`);
    else this.send(status, body, ERROR_HEADERS[code] ?? (this.mode === 'race' ? NO_RETRY : {}));
  }

  #dropAfterTimeout(): NodeJS.Timeout {
    return setTimeout(() => this.response.destroy(), this.timeoutMs).unref();
  }
}
