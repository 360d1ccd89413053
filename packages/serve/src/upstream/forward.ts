import type { IncomingHttpHeaders } from 'node:http';
import { isRecord } from '@theoremkit/core/internal/options';
import { upstreamError } from '../http/api-error.js';
import type { Exchange } from '../http/exchange.js';
import { askUpstream, brokenReply, LONGEST_REPLY, type RawReply, readWhole } from './request.js';
import type { Upstream } from './upstream.js';

// Not the others: llama.cpp's CORS headers would invite web pages, and cookies and redirects are not the client's.
const PASSED_ON = /^(retry-after(-ms)?|x-request-id|x-should-retry|x-ratelimit-[\w-]+)$/;
const LONGEST_MESSAGE = 300;
const BLANK_LINES = ['\n\n', '\n\r\n', '\r\r'];

/** Passes a request on, and its reply back. */
export async function forward(upstream: Upstream, exchange: Exchange, path: string, body?: Buffer): Promise<void> {
  const reply = await askUpstream(upstream, path, body, exchange.signal);
  const { status } = reply;
  const type = reply.headers['content-type'] ?? '';
  const headers: IncomingHttpHeaders = Object.fromEntries(
    Object.entries(reply.headers).filter(([name]) => PASSED_ON.test(name)),
  );
  if (status === 200 && type.startsWith('text/event-stream')) {
    exchange.startEvents(headers);
    return relayEvents(reply, exchange);
  }
  const bytes = await readWhole(reply);
  if (status < 300) {
    if (!type.includes('json'))
      throw brokenReply('The upstream answered with neither JSON nor events. Check --upstream.');
    return exchange.send(status, bytes, headers);
  }
  const text = exchange.redact(String(bytes));
  const isForClient = status >= 400 && status !== 401 && status !== 403;
  if (isForClient && hasErrorShape(text)) return exchange.send(status, text, headers);
  throw upstreamError(status, `The upstream answered ${status}: ${text.trim().slice(0, LONGEST_MESSAGE)}`);
}

function hasErrorShape(text: string): boolean {
  try {
    return isRecord(JSON.parse(text).error);
  } catch {
    return false;
  }
}

/** Holds back half an event, so that an error of ours can follow whatever has been sent. */
async function relayEvents({ chunks }: RawReply, exchange: Exchange): Promise<void> {
  let held: Buffer[] = [];
  let size = 0;
  let tail: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    // A blank line may begin in the chunk before.
    const seen = Buffer.concat([tail, chunk]);
    const end = endOfEvents(seen) - tail.length;
    tail = seen.subarray(-2);
    if (end > 0) {
      await exchange.write(Buffer.concat([...held, chunk.subarray(0, end)]));
      [held, size] = [[], 0];
    }
    const rest = chunk.subarray(Math.max(end, 0));
    held.push(rest);
    size += rest.length;
    if (size > LONGEST_REPLY) throw brokenReply('The upstream sent an event of more than 256 MiB.');
  }
  exchange.end(Buffer.concat(held));
}

function endOfEvents(bytes: Buffer): number {
  const ends = BLANK_LINES.map((mark) => [bytes.lastIndexOf(mark), mark.length]);
  return Math.max(...ends.map(([start, length]) => (start < 0 ? 0 : start + length)));
}
