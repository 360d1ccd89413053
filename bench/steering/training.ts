import { generate, type Objective, type RewardedText, trainValueHead, type ValueHead } from '@theoremkit/sia-steering';
import { measuredModel, NEW_TOKENS, once, quickClassifier } from '../language/models.js';
import { TRAINING } from '../language/prompts.js';
import { remember } from '../language/store.js';

export interface HeadSettings {
  readonly objective: Objective;
  readonly order: number;
  readonly ridge: number;
}

interface Sample extends RewardedText {
  readonly entropies: readonly number[];
}

const BATCH = 16;
export const TRAINING_BATCHES = 2;

/** Unsteered responses with their rewards, in batches of one prompt. */
export async function drawSamples(prompts: readonly string[], batches: number): Promise<Sample[]> {
  const samples: Sample[] = [];
  for (let batch = 0; batch < batches; batch++) {
    for (const [index, prompt] of prompts.entries()) {
      const firstSeed = BATCH * (batch * prompts.length + index);
      samples.push(...(await remember(['samples', prompt, firstSeed], () => drawBatch(prompt, firstSeed))));
    }
  }
  return samples;
}

async function drawBatch(prompt: string, firstSeed: number): Promise<Sample[]> {
  const [model, reward] = [await measuredModel(), await quickClassifier()];
  const runs = await Promise.all(
    Array.from({ length: BATCH }, (_, i) => generate(model, prompt, { maxTokens: NEW_TOKENS, seed: firstSeed + i })),
  );
  const texts = runs.map(({ text }) => text);
  const rewards = await reward(texts, { prompt });
  return runs.map(({ text, steps }, i) => ({
    prompt,
    text,
    reward: rewards[i],
    entropies: steps.map(({ entropy }) => entropy),
  }));
}

const trainingSamples = once(() => drawSamples(TRAINING, TRAINING_BATCHES));

const fallingEntropies = once(async () =>
  (await drawSamples(TRAINING, 1)).flatMap(({ entropies }) => entropies).sort((a, b) => b - a),
);

/** What `calibrate` finds, from the responses that are already there. */
export async function thresholdFor(rate: number): Promise<number> {
  const entropies = await fallingEntropies();
  return entropies[Math.round(rate * entropies.length) - 1];
}

const heads = new Map<string, Promise<ValueHead>>();

export function headFor({ objective, order, ridge }: HeadSettings): Promise<ValueHead> {
  const key = `${objective} ${order} ${ridge}`;
  const train = async (): Promise<ValueHead> =>
    (await trainValueHead(await trainingSamples(), { objective, ridge, features: { kind: 'ngrams', order } })).model;
  if (!heads.has(key)) heads.set(key, train());
  return heads.get(key) as Promise<ValueHead>;
}
