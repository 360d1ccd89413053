// Requests as bytes, on node:http. Passing through must not parse and rewrite a body, which would round large seeds.
import http, { type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import https from 'node:https';
import type { ServerOptions } from '@theoremkit/core';
import { onAbort } from '@theoremkit/core/internal/work';
import { ApiError, timedOut } from '../http/api-error.js';

export interface RawReply {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  /** The upstream is read only as fast as this is. */
  readonly chunks: AsyncIterable<Buffer>;
}

interface Target {
  readonly agent: http.Agent;
  readonly server: ServerOptions & { timeoutMs: number };
}

export const LONGEST_REPLY: number = 2 ** 28;

export function brokenReply(message: string): ApiError {
  return new ApiError(502, 'upstream_error', message);
}

/** Posts `body`, or gets `path` without one. None of the client's headers go along. */
export async function askUpstream(
  target: Target,
  path: string,
  body: Buffer | undefined,
  signal: AbortSignal,
): Promise<RawReply> {
  signal.throwIfAborted();
  const { baseURL, apiKey, timeoutMs } = target.server;
  const url = new URL(baseURL);
  url.pathname += `/${path}`;
  const request = (url.protocol === 'https:' ? https : http).request(url, {
    agent: target.agent,
    method: body ? 'POST' : 'GET',
    headers: {
      ...(body && { 'content-type': 'application/json', 'content-length': body.length }),
      ...(apiKey && { authorization: `Bearer ${apiKey}` }),
    },
  });
  let ended: unknown;
  const end = (reason: unknown): void => {
    ended ??= reason;
    request.destroy();
  };
  const stopListening = onAbort(signal, () => end(signal.reason));
  request.once('close', stopListening);
  const startTimer = (): NodeJS.Timeout => setTimeout(() => end(timedOut('The upstream', timeoutMs)), timeoutMs);

  async function* read(reply: IncomingMessage): AsyncGenerator<Buffer> {
    let timer = startTimer();
    try {
      for await (const chunk of reply) {
        // A slow client is not the upstream's silence.
        clearTimeout(timer);
        yield chunk;
        timer = startTimer();
      }
    } catch {
      ended ??= brokenReply('The connection to the upstream broke in the middle of the answer.');
    } finally {
      clearTimeout(timer);
    }
    if (ended) throw ended;
  }

  const timer = startTimer();
  try {
    const reply = await new Promise<IncomingMessage>((resolve, reject) => {
      request.on('response', resolve).on('error', reject).end(body);
    });
    return { status: reply.statusCode as number, headers: reply.headers, chunks: read(reply) };
  } catch (error) {
    if (ended) throw ended;
    const { code } = error as NodeJS.ErrnoException;
    // llama.cpp closes a connection after a stream without saying so. Each try uses up one such connection.
    if (request.reusedSocket && (code === 'ECONNRESET' || code === 'EPIPE'))
      return askUpstream(target, path, body, signal);
    throw new ApiError(502, 'upstream_unreachable', `Could not reach the upstream (${code}).`);
  } finally {
    clearTimeout(timer);
  }
}

export async function readWhole({ chunks }: RawReply): Promise<Buffer> {
  const parts: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > LONGEST_REPLY) throw brokenReply('The upstream sent a reply of more than 256 MiB.');
    parts.push(chunk);
  }
  return Buffer.concat(parts, size);
}
