import { Worker } from 'node:worker_threads';

/** `npm start` passes on a Ctrl-C that the terminal has already sent, and that echo is not a second one. */
const ECHO_MS = 250;
const NOTICE = '\nStopping with the best result so far. Ctrl-C again ends at once.\n';

/**
 * A search keeps the main thread busy, so no listener there would run, and a worker cannot have one. But a script that
 * a worker runs with `breakOnSigint` takes the signal for the whole process. The outer script covers the echo. When
 * both have ended, the signal ends the process again.
 */
const LISTENER = `
const { runInNewContext } = require('node:vm');
const { workerData: flag } = require('node:worker_threads');
function notify() {
  try {
    require('node:fs').writeSync(2, ${JSON.stringify(NOTICE)});
  } catch {}
}
function untilInterrupted(wait) {
  try {
    runInNewContext('wait()', { wait }, { breakOnSigint: true });
  } catch {
    if (Atomics.exchange(flag, 0, 1) === 0) notify();
  }
}
untilInterrupted(() => {
  untilInterrupted(() => Atomics.wait(flag, 0, 0));
  Atomics.wait(flag, 0, 1, ${ECHO_MS});
});`;

/** Lets synchronous work learn of a first Ctrl-C. A second one ends the process at once. */
export class Interrupt {
  readonly #flag = new Int32Array(new SharedArrayBuffer(4));
  readonly #patienceMs: number;
  #listener: Worker | undefined;

  /** The listener costs a thread, so work that polls often can go without for its first `patienceMs`. */
  constructor(patienceMs: number) {
    this.#patienceMs = patienceMs;
  }

  get received(): boolean {
    return Atomics.load(this.#flag, 0) === 1;
  }

  /** Until this has started to listen there is nothing to lose, and Ctrl-C ends the process. */
  listen(elapsedMs: number): void {
    if (elapsedMs < this.#patienceMs) return;
    this.#listener ??= new Worker(LISTENER, { eval: true, workerData: this.#flag, execArgv: [] });
  }

  /** After Ctrl-C the process ends by that signal, so that a shell's loop ends too. */
  async end(): Promise<void> {
    await this.#listener?.terminate();
    if (this.received) process.kill(process.pid, 'SIGINT');
  }
}
