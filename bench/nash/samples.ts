import { stream } from '@theoremkit/sia-steering';
import { transformersModel } from '@theoremkit/sia-steering/transformers';
import { distilgpt2, NEW_TOKENS, quickClassifier } from '../language/models.js';
import { HELD_OUT } from '../language/prompts.js';
import { remember } from '../language/store.js';
import { mean } from '../statistics.js';

/** A continuation, and its score on each criterion. Higher is better. */
export interface Sample {
  readonly prompt: string;
  readonly text: string;
  readonly sentiment: number;
  /** The mean log-probability of its tokens under the model that wrote it. */
  readonly fluency: number;
  readonly brevity: number;
}

/** For each opening, `count` continuations by distilgpt2 up to the end of the sentence. */
export async function sampleContinuations(count: number): Promise<Sample[][]> {
  const model = transformersModel(await distilgpt2(), { normalize: true, batchSize: count });
  const sentimentOf = await quickClassifier();

  const finishSentence = async (prompt: string, seed: number): Promise<Pick<Sample, 'text' | 'fluency'>> => {
    let text = '';
    const logprobs: number[] = [];
    for await (const step of stream(model, prompt, { topK: 50, maxTokens: NEW_TOKENS, seed })) {
      text += step.text;
      logprobs.push(...step.candidates.filter(({ token }) => token === step.token).map(({ logprob }) => logprob));
      if (/[.!?\n]/.test(step.text)) break;
    }
    return { text, fluency: mean(logprobs) };
  };
  const samplePool = async (prompt: string, firstSeed: number): Promise<Sample[]> => {
    const written = await Promise.all(Array.from({ length: count }, (_, i) => finishSentence(prompt, firstSeed + i)));
    const sentiments = await sentimentOf(
      written.map(({ text }) => text),
      { prompt },
    );
    return written.map((sample, i) => ({ prompt, ...sample, sentiment: sentiments[i], brevity: -sample.text.length }));
  };

  const pools: Sample[][] = [];
  for (const [k, prompt] of HELD_OUT.entries())
    pools.push(await remember(['sentences', prompt, count], () => samplePool(prompt, k * count)));
  // One text can be spelt in other tokens, with another fluency. The judge must score equal texts alike.
  return pools.map((pool) => pool.map((sample) => pool.find(({ text }) => text === sample.text) ?? sample));
}
