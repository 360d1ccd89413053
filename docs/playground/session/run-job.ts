import source from 'virtual:playground-worker';
import type { Jobs, Reply, Request } from '../worker/jobs.js';

let address: string | undefined;

/** Does one job in a worker of its own. Fits are synchronous, so an abort ends the worker, and nothing else is lost. */
export function runJob<Job extends keyof Jobs>(
  request: Request<Job>,
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<Jobs[Job]['output']> {
  signal.throwIfAborted();
  address ??= URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  const worker = new Worker(address);
  return new Promise<Jobs[Job]['output']>((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason));
    worker.onerror = ({ message }) =>
      reject(new Error(`The browser stopped the work: ${message ?? 'no reason given'}.`));
    worker.onmessageerror = () => reject(new Error('The result is too large for this browser tab.'));
    worker.onmessage = ({ data }: MessageEvent<Reply<Jobs[Job]['output']>>) => {
      if ('fraction' in data) onProgress(data.fraction);
      else if ('output' in data) resolve(data.output);
      else reject(new Error(data.failure));
    };
    worker.postMessage(request);
  }).finally(() => worker.terminate());
}
