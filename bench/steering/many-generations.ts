// node many-generations.js BACK_END: prints the memory in use before and after, as JSON.
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { denseGate, generate, type LanguageModel } from '@theoremkit/sia-steering';
import { transformersModel } from '@theoremkit/sia-steering/transformers';
import { distilgpt2, smolModel } from '../language/models.js';
import { HELD_OUT } from '../language/prompts.js';
import { headFor } from './training.js';
import { bestHead } from './tuning.js';

/** In MB: JavaScript's objects and buffers, and the whole process. */
export interface InUse {
  readonly held: number;
  readonly resident: number;
}

const [WARM_UP, GENERATIONS, AT_ONCE, TOKENS] = [200, 1000, 8, 3];

setFlagsFromString('--expose-gc');
const collectGarbage: () => void = runInNewContext('gc');

async function memoryInUse(): Promise<InUse> {
  // Buffers go only after the collection that finds them unused.
  for (let round = 0; round < 2; round++) {
    collectGarbage();
    await sleep(50);
  }
  const { heapUsed, external, rss } = process.memoryUsage();
  return { held: (heapUsed + external) / 1e6, resident: rss / 1e6 };
}

/** After a load, @huggingface/transformers goes on reading the model's file into memory whenever the thread is free. */
async function untilIdle(): Promise<void> {
  for (let last = -1; last < process.memoryUsage().arrayBuffers; await sleep(1000)) {
    last = process.memoryUsage().arrayBuffers;
  }
}

async function beforeAndAfter(model: LanguageModel): Promise<InUse[]> {
  const options = { value: (await headFor(await bestHead('prefix'))).value, gate: denseGate(), maxTokens: TOKENS };
  const { signal } = new AbortController();
  const write = async (count: number): Promise<void> => {
    for (let batch = 0; batch < count / AT_ONCE; batch++) {
      const prompt = HELD_OUT[batch % HELD_OUT.length];
      const seeds = Array.from({ length: AT_ONCE }, (_, i) => AT_ONCE * batch + i);
      await Promise.all(
        seeds.map((seed) => generate(model, prompt, { ...options, seed, signal: seed % 2 ? signal : undefined })),
      );
    }
  };
  await write(WARM_UP);
  await untilIdle();
  const before = await memoryInUse();
  await write(GENERATIONS);
  return [before, await memoryInUse()];
}

const model = process.argv[2] === 'node-llama-cpp' ? await smolModel() : transformersModel(await distilgpt2());
console.log(JSON.stringify(await beforeAndAfter(model)));
