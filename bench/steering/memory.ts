import { fileURLToPath } from 'node:url';
import { node } from '../process.js';
import { type Result, result } from '../result.js';
import type { InUse } from './many-generations.js';
import { headFor } from './training.js';
import { bestHead } from './tuning.js';

const PROGRAM = fileURLToPath(new URL('many-generations.js', import.meta.url));

/** Each back end gets a process of its own, since the gigabytes that other parts load would hide a leak. */
export async function* memory(): AsyncGenerator<Result> {
  // Stores the head's samples, so that the process which is measured loads no model to make them.
  await headFor(await bestHead('prefix'));
  for (const backEnd of ['node-llama-cpp', '@huggingface/transformers']) {
    const { answer } = await node(PROGRAM, backEnd)();
    const [before, after]: InUse[] = JSON.parse(answer.stdout);
    const change = (kind: keyof InUse): string => `${before[kind].toFixed(1)} to ${after[kind].toFixed(1)} MB`;
    yield result({
      case: `memory of ${backEnd} after 1,000 generations`,
      peer: 'before them',
      ratio: Math.min(before.held / after.held, before.resident / after.resident),
      target: 0.95,
      detail: `heap and buffers ${change('held')}, process ${change('resident')}`,
    });
  }
}
