// One worker or reducer in a process of its own. It is told what to be, and reports, over the channel of `fork`.
import { once } from 'node:events';
import { writeFile } from '@theoremkit/io/node';
import { runReducer, runWorker } from '@theoremkit/loscar-sgd';
import { redisTransport } from '@theoremkit/loscar-sgd/redis';
import { createClient } from 'redis';
import makeStep, { initOf } from './step.js';

/** @type {(message: object) => Promise<unknown>} */
const tell = (message) => new Promise((resolve) => process.send?.(message, resolve));

process.on('disconnect', () => process.exit());
const [{ url, runId, size = 50, pieceBytes, stepMs = 1, checkpointFile, ...options }] = await once(process, 'message');
let answer = '';
process.on('message', (message) => {
  answer = String(message);
});

const client = await createClient({ url }).connect();
const common = {
  ...options,
  init: initOf(size),
  transport: redisTransport({ client, runId, pieceBytes }),
  onProgress: (/** @type {object} */ progress) => tell({ progress }).then(() => answer),
};
const onCheckpoint =
  checkpointFile && ((/** @type {object} */ saved) => writeFile(checkpointFile, JSON.stringify(saved)));
const run =
  'id' in options
    ? runWorker({ ...common, step: makeStep({ data: { stepMs } }) })
    : runReducer({ ...common, onCheckpoint });
await tell({ outcome: await run.catch(({ code, message }) => ({ code, message })) });
process.exit();
