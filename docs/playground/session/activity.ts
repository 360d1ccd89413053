import { ref } from 'vue';
import type { Jobs, Request } from '../worker/jobs.js';
import { runJob } from './run-job.js';

/** The one piece of work that is under way, and what to tell the user of it. */
export class Activity {
  readonly status = ref('');
  readonly isBusy = ref(false);
  /** `undefined` until the job reports. */
  readonly fraction = ref<number>();
  #controller = new AbortController();

  /** Runs `work` in place of any other, and shows the status that it returns. False if it was cancelled. */
  async start(work: (signal: AbortSignal) => Promise<string>): Promise<boolean> {
    this.#controller.abort();
    this.#controller = new AbortController();
    const { signal } = this.#controller;
    this.isBusy.value = true;
    try {
      const status = await work(signal);
      if (!signal.aborted) this.status.value = status;
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      if (!signal.aborted) this.isBusy.value = false;
    }
    return !signal.aborted;
  }

  /** A job's output, or the message of its failure. A cancel rejects. */
  async job<Job extends keyof Jobs>(
    status: string,
    request: Request<Job>,
    signal: AbortSignal,
  ): Promise<Jobs[Job]['output'] | string> {
    signal.throwIfAborted();
    this.status.value = status;
    this.fraction.value = undefined;
    try {
      return await runJob(request, signal, (fraction) => {
        this.fraction.value = fraction;
      });
    } catch (error) {
      signal.throwIfAborted();
      return (error as Error).message;
    }
  }

  cancel(): void {
    this.#controller.abort();
    this.isBusy.value = false;
    this.status.value = 'Cancelled. Your choices and finished results are kept.';
  }
}
