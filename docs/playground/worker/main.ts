// A worker does one job, and the page then ends it.
import { TheoremkitError } from '@theoremkit/core';
import { reword } from '../choices/labels.js';
import type { Jobs, OnProgress, Reply, Request } from './jobs.js';
import { predictFile } from './predict.js';
import { readData } from './read.js';
import { auditStep, fitFairStep, fitTreeStep } from './steps.js';

const HANDLERS: {
  [Job in keyof Jobs]: (
    input: Jobs[Job]['input'],
    onProgress: OnProgress,
  ) => Jobs[Job]['output'] | Promise<Jobs[Job]['output']>;
} = { read: readData, tree: fitTreeStep, audit: auditStep, fair: fitFairStep, predict: predictFile };

const reply = (message: Reply): void => postMessage(message);

async function perform<Job extends keyof Jobs>({ job, input }: Request<Job>): Promise<void> {
  try {
    reply({ output: await HANDLERS[job](input, ({ fraction }) => reply({ fraction })) });
  } catch (error) {
    reply({ failure: error instanceof TheoremkitError ? reword(error.message) : `The browser reported: ${error}` });
  }
}

addEventListener('message', ({ data }: MessageEvent<Request>) => perform(data));
