import { abortable } from '@theoremkit/core/internal';

/** Runs `task` for each index, at most `concurrency` at once. After a failure or an abort it starts no more. */
export async function runEach(
  count: number,
  concurrency: number,
  signal: AbortSignal,
  task: (index: number) => Promise<void>,
): Promise<void> {
  let [next, failed] = [0, false];
  const work = async (): Promise<void> => {
    while (next < count && !failed && !signal.aborted) {
      await task(next++).catch((error) => {
        failed = true;
        throw error;
      });
    }
  };
  await abortable(Promise.all(Array.from({ length: Math.min(count, concurrency) }, work)), signal);
}

/** Runs `work` with a signal that follows `outer`, and also aborts when the work fails, to cancel calls in flight. */
export async function cancellingOnFailure<Value>(
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  outer?.throwIfAborted();
  const controller = new AbortController();
  const follow = (): void => controller.abort(outer?.reason);
  outer?.addEventListener('abort', follow);
  try {
    return await work(controller.signal);
  } catch (error) {
    controller.abort(error);
    throw error;
  } finally {
    outer?.removeEventListener('abort', follow);
  }
}
