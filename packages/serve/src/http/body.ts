import { isRecord } from '@theoremkit/core/internal/options';
import { formatCount } from '@theoremkit/core/internal/text';
import { abortable } from '@theoremkit/core/internal/work';
import express, { type Request, type Response } from 'express';
import { ApiError } from './api-error.js';

export type Json = Record<string, unknown>;

type BodyReader = (request: Request, response: Response, signal: AbortSignal) => Promise<{ bytes: Buffer; body: Json }>;

const UTF8 = new TextDecoder('utf-8', { fatal: true });

/** Reads a request's JSON object, and keeps its bytes for passing on. */
export function bodyReader(limit: number): BodyReader {
  const readBytes = express.raw({ type: () => true, limit, inflate: false });
  const tooLarge = (): ApiError =>
    new ApiError(413, 'body_too_large', `The body is larger than ${formatCount(limit)} bytes (--max-body).`);

  return async (request, response, signal) => {
    const { 'content-type': type = '', 'content-length': length, 'content-encoding': encoding } = request.headers;
    // A form on a web page can send any text, but not this type.
    if (!/^application\/json\s*(;|$)/i.test(type) || (encoding ?? 'identity') !== 'identity') {
      throw new ApiError(415, 'not_json', 'Send uncompressed JSON, with "Content-Type: application/json".');
    }
    // Express would receive all of it before saying so.
    if (Number(length) > limit) throw tooLarge();
    const failure = await abortable(new Promise((resolve) => readBytes(request, response, resolve)), signal);
    if (Object(failure).status === 413) throw tooLarge();
    if (failure) throw new ApiError(400, 'invalid_json', 'The body did not arrive whole.');
    const bytes: Buffer = request.body ?? Buffer.alloc(0);
    return { bytes, body: parseObject(bytes) };
  };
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
