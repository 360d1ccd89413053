import { startLlamaServer } from 'theoremkit-e2e/models/llama-server.js';
import { prepareModel } from 'theoremkit-e2e/models/prepare.js';
import { loadSentiment } from 'theoremkit-e2e/models/transformers.js';

/** A continuation, and its score on each criterion. Higher is better. */
export interface Sample {
  readonly text: string;
  readonly sentiment: number;
  /** The mean log-probability of its tokens under the model that wrote it. */
  readonly fluency: number;
  readonly brevity: number;
}

// Model-written openings that lean neither way.
const SUBJECTS = [
  'film',
  'hotel',
  'restaurant',
  'novel',
  'concert',
  'new phone',
  'train journey',
  'museum',
  'course',
  'game',
];
const FRAMES = [
  'I thought that the # was',
  'My review of the #: it',
  'What I will remember about the # is',
  'After a week, I can say that the #',
  'My sister told me that the #',
];
const OPENINGS = FRAMES.flatMap((frame) => SUBJECTS.map((subject) => frame.replace('#', subject)));
const MOST_TOKENS = 24;
// conda-forge's build has no AVX kernels of its own, but hands batches of 32 tokens or more to BLAS.
const SLOTS = 64;

/** For each opening, `count` continuations by SmolLM2-135M up to the end of the sentence. */
export async function sampleContinuations(count: number): Promise<Sample[][]> {
  const flags = ['--cache-ram', '0', '--kv-unified'];
  const server = await startLlamaServer(prepareModel('smollm2.gguf'), { slots: SLOTS, contextSize: 48, flags });
  const written: Awaited<ReturnType<typeof complete>>[] = [];
  let next = 0;
  const fillSlot = async (): Promise<void> => {
    for (let k = next++; k < count * OPENINGS.length; k = next++) {
      written[k] = await complete(server.url, OPENINGS[Math.floor(k / count)], k);
    }
  };
  await Promise.all(Array.from({ length: SLOTS }, fillSlot));
  await server.stop();

  const sentimentOf = await loadSentiment();
  const pools: Sample[][] = [];
  for (const opening of OPENINGS) {
    const pool = written.splice(0, count);
    const sentiments = await sentimentOf(pool.map(({ text }) => opening + text));
    pools.push(pool.map((sample, i) => ({ ...sample, sentiment: sentiments[i], brevity: -sample.text.length })));
  }
  return pools;
}

async function complete(url: string, prompt: string, seed: number): Promise<Pick<Sample, 'text' | 'fluency'>> {
  const settings = {
    n_predict: MOST_TOKENS,
    n_probs: 1,
    temperature: 1,
    top_k: 50,
    top_p: 1,
    min_p: 0,
    stop: ['.', '!', '?', '\n'],
  };
  const body = JSON.stringify({ prompt, seed, ...settings });
  const response = await fetch(`${url}/completion`, { method: 'POST', headers: { connection: 'close' }, body });
  const { content, completion_probabilities: tokens = [] } = await response.json();
  const total = tokens.reduce((sum: number, { logprob }: { logprob: number }) => sum + logprob, 0);
  return { text: content, fluency: tokens.length > 0 ? total / tokens.length : -Infinity };
}
