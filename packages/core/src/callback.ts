import { abortable } from './abortable.js';
import { TheoremkitError } from './errors.js';
import { printable, quote } from './text.js';

/** Awaits a function of the user's. `subject` starts the sentence that reports its failure. */
export async function callBack<Answer>(
  subject: string,
  call: () => Answer | PromiseLike<Answer>,
  signal?: AbortSignal,
): Promise<Answer> {
  signal?.throwIfAborted();
  try {
    return await abortable(call(), signal);
  } catch (cause) {
    signal?.throwIfAborted();
    throw callbackFailure(subject, cause);
  }
}

/** The same for a function that must answer at once. */
export function callBackSync<Answer>(subject: string, call: () => Answer): Answer {
  try {
    return call();
  } catch (cause) {
    throw callbackFailure(subject, cause);
  }
}

/** The error for what a function of the user's threw. One of our own, as from an adapter, says enough as it is. */
export function callbackFailure(subject: string, cause: unknown): TheoremkitError {
  if (cause instanceof TheoremkitError) return cause;
  return new TheoremkitError('CALLBACK_FAILED', `${subject} failed: ${reasonOf(cause)}`, { cause });
}

/** What was thrown, fit for a message. */
export function reasonOf(thrown: unknown): string {
  return thrown instanceof Error ? printable(thrown.message) : quote(thrown);
}
