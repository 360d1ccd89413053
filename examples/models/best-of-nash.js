// Samples eight answers from a small chat model, and returns one that no other beats on three criteria:
// npm run models -- smollm2-instruct.gguf sst2 && node examples/models/best-of-nash.js ['A QUESTION']
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { fromReward, majority } from '@theoremkit/nash-inference';
import { bestOfNashMiddleware } from '@theoremkit/nash-inference/ai';
import { generateText, wrapLanguageModel } from 'ai';
import { startLlamaServer } from '../../e2e/models/llama-server.js';
import { prepareModel } from '../../e2e/models/prepare.js';
import { loadSentiment } from '../../e2e/models/transformers.js';

const [prompt = 'In one sentence, how was your trip to the seaside?'] = process.argv.slice(2);
const server = await startLlamaServer(prepareModel('smollm2-instruct.gguf'), { slots: 8 });
const sentiment = await loadSentiment();

// Cheerful, brief and rich in words. The three often disagree, so their majority can run in circles.
/** @type {((text: string) => number | Promise<number>)[]} */
const criteria = [
  async (text) => (await sentiment([text]))[0],
  (text) => -text.length,
  (text) => new Set(text.toLowerCase().match(/\p{L}{5,}/gu)).size,
];
const model = wrapLanguageModel({
  model: createOpenAICompatible({ name: 'llama', baseURL: `${server.url}/v1` })('smollm2'),
  middleware: bestOfNashMiddleware({ n: 8, judge: majority(criteria.map((criterion) => fromReward(criterion))) }),
});
const { text, usage, providerMetadata } = await generateText({ model, prompt, maxOutputTokens: 40, seed: 1 });
await server.stop();

const { candidates, probabilities, gap, judgeCalls } = Object(providerMetadata?.nash);
for (const [i, answer] of candidates.entries()) console.log(probabilities[i].toFixed(2), JSON.stringify(answer));
console.log(`\nChosen: ${JSON.stringify(text)}`);
console.log(`Gap ${gap.toPrecision(2)}, from ${judgeCalls} judge calls and ${usage.totalTokens} tokens in all.`);
