import { type ServerOptions, TheoremkitError } from '@theoremkit/core';
import { getJson, postJson } from '@theoremkit/core/internal/http';
import { isRecord } from '@theoremkit/core/internal/options';
import { contextFull } from '../context.js';

// As llama.cpp, vLLM, SGLang and OpenAI word it.
const CONTEXT_FULL = /context (size|length|window)|maximum (model|allowed) length/i;

/** Posts `body`, or without one asks for `path`, and gives the JSON object that comes back. */
export async function request(
  server: ServerOptions,
  path: string,
  body: object | undefined,
  signal: AbortSignal | undefined,
): Promise<Record<string, unknown>> {
  signal?.throwIfAborted();
  try {
    const response = await (body ? postJson(server, path, body, signal) : getJson(server, path, signal));
    const reply: unknown = await response.json().catch((cause) => {
      signal?.throwIfAborted();
      if (cause instanceof TheoremkitError) throw cause;
    });
    if (isRecord(reply)) return reply;
    throw new TheoremkitError(
      'SERVER_ERROR',
      `The server's answer to /${path} is not a JSON object. Check \`baseURL\`.`,
    );
  } catch (error) {
    throw error instanceof TheoremkitError && CONTEXT_FULL.test(error.message)
      ? contextFull(error.message.replace(/\.$/, ''), error)
      : error;
  }
}

/** A server's own API, which is beside /v1 and not under it. */
export function nativeApi(server: ServerOptions): ServerOptions {
  return { ...server, baseURL: server.baseURL.replace(/\/v1\/?(?=$|\?)/, '') };
}

export function isMissingRoute(error: unknown): error is TheoremkitError {
  return error instanceof TheoremkitError && [404, 405].includes(error.status ?? 0);
}

export function noLogprobs(): TheoremkitError {
  return new TheoremkitError(
    'SERVER_ERROR',
    'The server gave no log-probabilities for the next token, and steering needs them. Use a server and a model that return top log-probabilities for plain completions.',
  );
}

/**
 * A bias that makes llama.cpp's own, unused choice a plain letter. Were that choice part of a character, the server would
 * leave out the log-probabilities, which it takes before any bias.
 */
export const PLAIN_LETTER_BIAS = { a: 100 };

/** Follows `path` into a reply of unknown shape. */
export function dig(reply: unknown, ...path: readonly (string | number)[]): unknown {
  return path.reduce((part, key) => (part as Record<string | number, unknown> | undefined)?.[key], reply);
}

/** JSON has no −∞, so servers write `null` for an impossible token. */
export function readLogprob(found: unknown): number {
  if (found === null) return -Infinity;
  if (typeof found === 'number') return found;
  throw noLogprobs();
}

export function isIntegers(found: unknown): found is number[] {
  return Array.isArray(found) && found.every(Number.isInteger);
}
