import type { IncomingMessage } from 'node:http';
import { isRecord } from '@theoremkit/core/internal/options';
import { formatCount } from '@theoremkit/core/internal/text';
import { abortable } from '@theoremkit/core/internal/work';
import { ApiError } from './api-error.js';

export type Json = Record<string, unknown>;

const UTF8 = new TextDecoder('utf-8', { fatal: true });
/** Much deeper JSON would overflow the stack when it is written again. */
const DEEPEST = 200;

/** Reads a request's JSON object, and keeps its bytes for passing on. */
export async function readBody(
  request: IncomingMessage,
  limit: number,
  signal: AbortSignal,
): Promise<{ bytes: Buffer; body: Json }> {
  const { 'content-type': type = '', 'content-encoding': encoding = 'identity' } = request.headers;
  // A form on a web page can send any text, but not this type.
  if (!/^application\/json\s*(;|$)/i.test(type) || encoding !== 'identity') {
    throw new ApiError(415, 'not_json', 'Send uncompressed JSON, with "Content-Type: application/json".');
  }
  const bytes = await abortable(readBytes(request, limit), signal);
  const body = parseObject(bytes);
  if (isDeeperThan(DEEPEST, body))
    throw new ApiError(400, 'invalid_json', `The body is nested more than ${DEEPEST} deep.`);
  return { bytes, body };
}

/** Express's own reader would receive all of a large body before refusing it. */
function readBytes(request: IncomingMessage, limit: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const refuse = (): void =>
      reject(new ApiError(413, 'body_too_large', `The body is larger than ${formatCount(limit)} bytes (--max-body).`));
    if (Number(request.headers['content-length']) > limit) return refuse();
    const chunks: Buffer[] = [];
    let size = 0;
    const take = (chunk: Buffer): void => {
      size += chunk.length;
      chunks.push(chunk);
      if (size <= limit) return;
      // The rest is dropped as it comes, since many clients read no reply until they have sent it all.
      request.off('data', take);
      chunks.length = 0;
      refuse();
    };
    request.on('data', take).on('end', () => resolve(Buffer.concat(chunks)));
  });
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((part) => isDeeperThan(levels - 1, part));
}

function parseObject(bytes: Buffer): Json {
  let body: unknown;
  try {
    body = JSON.parse(UTF8.decode(bytes));
  } catch (error) {
    const place = /at position \d+/.exec((error as Error).message);
    throw new ApiError(400, 'invalid_json', `The body is not valid JSON in UTF-8${place ? `, ${place[0]}` : ''}.`);
  }
  if (isRecord(body)) return body;
  throw new ApiError(400, 'invalid_json', 'The body must be a JSON object.');
}
