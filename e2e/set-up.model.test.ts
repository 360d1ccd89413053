import { expect, onTestFinished, test } from 'vitest';
import { startLlamaServer } from './models/llama-server.js';
import { prepareModel } from './models/prepare.js';
import { describeWithProgram, PRETRAINED } from './requirements.js';

async function likeliestAfter(name, prompt) {
  const server = await startLlamaServer(prepareModel(name));
  onTestFinished(server.stop);
  const body = JSON.stringify({ prompt, n_predict: 1, n_probs: 3 });
  const reply = await (await fetch(`${server.url}/completion`, { method: 'POST', body })).json();
  return reply.completion_probabilities[0].top_logprobs;
}

describeWithProgram('the GGUF files', 'llama-server', () => {
  test.runIf(!PRETRAINED)('the uniform model gives its 259 tokens one probability', async () => {
    const [{ logprob }] = await likeliestAfter('uniform.gguf', 'Hello');
    expect(logprob).toBeCloseTo(-Math.log(259), 4);
  });

  // The reference is PyTorch on the original weights; ours have 8 bits.
  test.runIf(PRETRAINED)('the converted SmolLM2 predicts as the original does', async () => {
    const found = await likeliestAfter('smollm2-instruct.gguf', 'In 1969, people in France liked to eat');
    expect(found.map(({ token }) => token)).toEqual([' French', ' a', ' at']);
    for (const [i, original] of [-2.9417, -3.1473, -3.6088].entries()) {
      expect(Math.abs(found[i].logprob - original)).toBeLessThan(0.2);
    }
  });
});
