import { TheoremkitError } from './errors.js';
import { isBusyStatus, NoReply, retryAfterMs, ServerBusy, withRetries } from './http/retry.js';
import { IdleTimeout, UNTIMED_DISPATCHER } from './http/timeout.js';
import { isRecord, type OptionRules, rule } from './options.js';
import { printable } from './text.js';

/** How to reach a model server. */
export interface ServerOptions {
  /** Where the server's API starts, such as `http://127.0.0.1:8080/v1`. There is no default. */
  baseURL: string;
  /** Sent as a bearer token. Default: none. */
  apiKey?: string;
  /** Added to every request. */
  headers?: Readonly<Record<string, string>>;
  /** Default: the global `fetch`, which on Node 20 ignores proxy settings. */
  fetch?: typeof fetch;
  /** How often a request that gets 429 or 503 is sent again. Default: 8, which takes at least a minute. */
  maxRetries?: number;
  /** How long the server may send nothing, before its reply or within it. Default: 30 minutes. */
  timeoutMs?: number;
}

// `Headers` refuses anything else with a TypeError, which may quote the key.
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const isHeaderValue = (value: unknown): boolean => typeof value === 'string' && /^[\t -~\xa0-\xff]*$/.test(value);

export const SERVER_RULES: OptionRules<ServerOptions> = {
  baseURL: {
    expected: 'an http or https address, such as "http://127.0.0.1:8080/v1"',
    accepts: (value) => typeof value === 'string' && /^https?:\/\//i.test(value) && URL.canParse(value),
  },
  apiKey: { expected: 'Latin-1 text without a line break', accepts: isHeaderValue, secret: true },
  headers: {
    expected: 'an object of header names, each with Latin-1 text without a line break',
    accepts: (value) =>
      isRecord(value) && Object.entries(value).every(([name, text]) => HEADER_NAME.test(name) && isHeaderValue(text)),
    secret: true,
  },
  fetch: rule.callback,
  maxRetries: rule.integer(0),
  timeoutMs: rule.number(1, 2 ** 31 - 1),
};

const DEFAULT_TIMEOUT_MS = 30 * 60_000;
const LONGEST_REPLY_SHOWN = 300;

/**
 * Posts `body` as JSON to `path` under the base address, {@link withRetries}, and gives a successful response with its
 * body unread.
 * @throws TheoremkitError with the server's own explanation and `status`, or the signal's reason if it aborts.
 */
export function postJson(server: ServerOptions, path: string, body: unknown, signal?: AbortSignal): Promise<Response> {
  return withRetries(() => postJsonOnce(server, path, body, signal), server, signal);
}

/** As {@link postJson}, for a route that is only read. */
export function getJson(server: ServerOptions, path: string, signal?: AbortSignal): Promise<Response> {
  return postJson(server, path, undefined, signal);
}

/** One attempt of {@link postJson}. */
export async function postJsonOnce(
  server: ServerOptions,
  path: string,
  body: unknown,
  signal?: AbortSignal,
): Promise<Response> {
  signal?.throwIfAborted();
  const url = new URL(server.baseURL);
  url.pathname = `${url.pathname.replace(/\/+$/, '')}/${path}`;
  // The query may hold a key, so messages leave it out.
  const shown = url.origin + url.pathname;
  const headers = new Headers({ 'content-type': 'application/json' });
  if (server.apiKey) headers.set('authorization', `Bearer ${server.apiKey}`);
  for (const [name, value] of Object.entries(server.headers ?? {})) headers.set(name, value);

  const idle = new IdleTimeout(shown, server.timeoutMs ?? DEFAULT_TIMEOUT_MS, signal);
  const send = server.fetch ?? fetch;
  // The caller's `fetch` may have a dispatcher of its own, such as a proxy, which ours must not replace.
  const transport: object = send === globalThis.fetch ? { dispatcher: UNTIMED_DISPATCHER } : {};
  const method = body === undefined ? 'GET' : 'POST';
  const request = { method, headers, body: JSON.stringify(body), signal: idle.signal, ...transport };
  const reply = await idle.wait(send(url.href, request)).catch((cause: Error & { cause?: { code?: string } }) => {
    signal?.throwIfAborted();
    if (cause instanceof TheoremkitError) throw cause;
    throw new NoReply(shown, cause.cause?.code ?? cause.name, cause);
  });
  if (reply.ok) return idle.watch(reply);

  const text = await idle.wait(reply.text()).catch(() => '');
  signal?.throwIfAborted();
  const { status } = reply;
  const explanation = printable(explain(text).slice(0, LONGEST_REPLY_SHOWN));
  const message = `${shown} answered ${status}${explanation && `: ${explanation}`}`;
  // OpenAI also answers 429 when the credit is spent, which no wait mends.
  throw isBusyStatus(status) && !text.includes('"insufficient_quota"')
    ? new ServerBusy(message, status, retryAfterMs(reply.headers))
    : new TheoremkitError('SERVER_ERROR', message, { status });
}

/** The message inside an OpenAI-style error, or else the reply as it is. */
function explain(reply: string): string {
  try {
    const { error, message } = JSON.parse(reply);
    return [error?.message, error, message].find((text) => typeof text === 'string') ?? reply;
  } catch {
    return reply.trim();
  }
}
