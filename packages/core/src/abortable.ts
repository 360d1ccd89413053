/** Settles as `work` does, or rejects as soon as `signal` aborts, even if the work pays the signal no heed. */
export function abortable<Value>(work: Value | PromiseLike<Value>, signal: AbortSignal | undefined): Promise<Value> {
  if (!signal) return Promise.resolve(work);
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(signal.reason);
    if (signal.aborted) onAbort();
    else signal.addEventListener('abort', onAbort, { once: true });
    Promise.resolve(work)
      .finally(() => signal.removeEventListener('abort', onAbort))
      .then(resolve, reject);
  });
}
