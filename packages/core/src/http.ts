import { TheoremkitError } from './errors.js';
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
};

const LONGEST_REPLY_SHOWN = 300;

/**
 * Posts `body` as JSON to `path` under the base address, and gives a successful response with its body unread.
 * @throws TheoremkitError with the server's own explanation, or the signal's reason if it aborts.
 */
export async function postJson(
  server: ServerOptions,
  path: string,
  body: unknown,
  signal?: AbortSignal,
): Promise<Response> {
  const url = new URL(server.baseURL);
  url.pathname = `${url.pathname.replace(/\/+$/, '')}/${path}`;
  // The query may hold a key, so messages leave it out.
  const shown = url.origin + url.pathname;
  const headers = new Headers({ 'content-type': 'application/json' });
  if (server.apiKey) headers.set('authorization', `Bearer ${server.apiKey}`);
  for (const [name, value] of Object.entries(server.headers ?? {})) headers.set(name, value);

  const send = server.fetch ?? fetch;
  const request = { method: 'POST', headers, body: JSON.stringify(body), signal };
  const response = await send(url.href, request).catch((cause: Error & { cause?: { code?: string } }) => {
    signal?.throwIfAborted();
    throw new TheoremkitError('SERVER_ERROR', `Could not reach ${shown} (${cause.cause?.code ?? cause.name}).`, {
      cause,
    });
  });
  if (response.ok) return response;
  const explanation = printable(explain(await response.text().catch(() => '')).slice(0, LONGEST_REPLY_SHOWN));
  signal?.throwIfAborted();
  throw new TheoremkitError('SERVER_ERROR', `${shown} answered ${response.status}${explanation && `: ${explanation}`}`);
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
