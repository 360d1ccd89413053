import { TheoremkitError } from '@theoremkit/core';
import { reasonOf } from '@theoremkit/core/internal/work';

const TYPES: Record<number, string> = { 401: 'authentication_error', 403: 'permission_error', 429: 'rate_limit_error' };

/** A failure as the client is told of it. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly param: string | null = null,
  ) {
    super(message);
  }

  /** OpenAI's shape. */
  toJSON(): object {
    const { status, message, param, code } = this;
    const type = TYPES[status] ?? (status < 500 ? 'invalid_request_error' : 'server_error');
    return { error: { message, type, param, code } };
  }
}

export function badField(param: string, message: string): ApiError {
  return new ApiError(400, 'invalid_field', message, param);
}

export function timedOut(subject: string, timeoutMs: number): ApiError {
  return new ApiError(504, 'timeout', `${subject} sent nothing for ${timeoutMs / 1000} s (--timeout).`);
}

/** The error for a reply of the upstream's that is no success. */
export function upstreamError(status: number | undefined, message: string): ApiError {
  // The client's key is not at fault, and the upstream's message may quote ours.
  if (status === 401 || status === 403) {
    return new ApiError(502, 'upstream_key', `The upstream answered ${status}. Check the server's --upstream-key.`);
  }
  if (status !== undefined && status >= 300 && status < 400) {
    const advice = 'Redirects are not followed, so give the final address as --upstream.';
    return new ApiError(502, 'upstream_error', `The upstream answered ${status}. ${advice}`);
  }
  const isPassedOn = status !== undefined && ((status >= 400 && status < 500) || status === 503);
  return new ApiError(isPassedOn ? status : 502, 'upstream_error', message);
}

const SILENCE = /sent nothing for [\d.]+ s\. If /;

/** What the libraries threw, in the terms of the API. */
export function toApiError(error: unknown): ApiError {
  for (let link = error; link instanceof Error; link = link.cause) if (link instanceof ApiError) return link;
  if (!(error instanceof TheoremkitError)) return new ApiError(500, 'internal_error', reasonOf(error));
  const message = error.message
    .replace(/raise `timeoutMs`/, 'raise --timeout')
    .replace(/, or raise `maxRetries`/, '')
    .replace(/`baseURL`/, '--upstream')
    .replace(/`[a-z]+[A-Z]\w*`/g, (name) => (name === '`topK`' ? '`steer.top_k`' : toSnakeCase(name)));
  if (SILENCE.test(message) || Object(error.cause).name === 'TimeoutError')
    return new ApiError(504, 'timeout', message);
  if (error.code === 'SERVER_ERROR') return upstreamError(error.status, message);
  if (error.code === 'CALLBACK_FAILED') return new ApiError(502, 'scoring_failed', message);
  return new ApiError(400, error.code.toLowerCase(), message);
}

export function toSnakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
}
