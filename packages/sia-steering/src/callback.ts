import { TheoremkitError } from '@theoremkit/core';
import { abortable, printable, quote } from '@theoremkit/core/internal';

/** Awaits a function of the user's. `name` starts the sentence that reports its failure. */
export async function callBack<Answer>(
  name: string,
  call: () => Answer | PromiseLike<Answer>,
  signal: AbortSignal | undefined,
): Promise<Answer> {
  signal?.throwIfAborted();
  try {
    return await abortable(call(), signal);
  } catch (cause) {
    signal?.throwIfAborted();
    throw callbackFailure(name, cause);
  }
}

/** The error for what a function of the user's threw. */
export function callbackFailure(name: string, cause: unknown): TheoremkitError {
  if (cause instanceof TheoremkitError) return cause;
  const reason = cause instanceof Error ? printable(cause.message) : quote(cause);
  return new TheoremkitError('CALLBACK_FAILED', `${name} failed: ${reason}`, { cause });
}

export function checkFunction(name: string, given: unknown): void {
  if (typeof given === 'function') return;
  throw new TheoremkitError('INVALID_DATA', `${name} must be a function, got ${quote(given)}.`);
}
