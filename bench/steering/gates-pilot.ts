// Every setting of the comparison of gates is chosen here, from unsteered responses to openings that it does not use.
import { sum } from '@theoremkit/core/internal/numeric';
import { fromReward, generate, randomGate, stepDistribution } from '@theoremkit/sia-steering';
import { once } from '../language/models.js';
import { VALIDATION } from '../language/prompts.js';
import { remember } from '../language/store.js';
import { mean } from '../statistics.js';
import { batchedModel, COMMON, chatFor, rewardFor, TOKENS } from './gates-task.js';

const SEEDS = 8;
const WEIGHTS = [0.25, 0.5, 1, 2, 4, 8, 16];
/** So large that the value alone picks the token. */
const SATURATED = 1e9;

interface Sample {
  readonly margin: number;
  readonly entropies: readonly number[];
  readonly valued: readonly { readonly logits: number[]; readonly values: number[] }[];
}

export interface Pilot {
  /** Steering is away from the sentiment that the model leans to, where the reward has room to rise. */
  readonly sign: number;
  /** The largest that raises a step's expected value by at most three quarters of what an infinite weight would. */
  readonly weight: number;
  thresholdFor(rate: number): number;
}

async function sample(opening: string, index: number): Promise<Sample[]> {
  const [model, reward] = [await batchedModel(), await rewardFor(opening, 1)];
  // A weight of 0 records values and steers nothing.
  const options = { ...COMMON, value: fromReward(reward), gate: randomGate(0.1), weight: 0 };
  const runs = await Promise.all(
    Array.from({ length: SEEDS }, (_, i) => generate(model, chatFor(opening), { ...options, seed: index * SEEDS + i })),
  );
  const margins = await reward(
    runs.map(({ text }) => text),
    { prompt: opening },
  );
  return runs.map(({ steps }, i) => ({
    margin: margins[i],
    entropies: steps.map(({ entropy }) => entropy),
    valued: steps
      .filter(({ steered }) => steered)
      .map(({ candidates }) => ({
        logits: candidates.map(({ logprob }) => logprob),
        values: candidates.map(({ value }) => value ?? NaN),
      })),
  }));
}

export const pilot = once(async (): Promise<Pilot> => {
  const samples: Sample[] = [];
  for (const [index, opening] of VALIDATION.entries()) {
    samples.push(...(await remember(['gates pilot', TOKENS, SEEDS, opening], () => sample(opening, index))));
  }
  const lean = mean(samples.map(({ margin }) => margin));
  const sign = -Math.sign(lean);
  const valued = samples.flatMap((one) => one.valued);
  const riseAt = (weight: number): number =>
    mean(
      valued.map(({ logits, values }) => {
        const { base, probabilities } = stepDistribution(logits, { values, weight: sign * weight });
        return sum(values.map((value, i) => value * (probabilities[i] - base[i])));
      }),
    );
  const saturation = (weight: number): number => riseAt(weight) / riseAt(SATURATED);
  const weight = WEIGHTS.findLast((one) => saturation(one) <= 0.75) ?? WEIGHTS[0];
  const falling = samples.flatMap(({ entropies }) => entropies).sort((a, b) => b - a);
  const shares = WEIGHTS.map((one) => `${one}: ${saturation(one).toFixed(2)}`).join(', ');
  const aboveOne = mean(falling.map((entropy) => Number(entropy >= 1)));
  console.error(`  pilot: mean margin ${lean.toFixed(2)}; share of entropies above 1 nat ${aboveOne.toFixed(2)}`);
  console.error(`  pilot: share of the saturated rise in value by weight, ${shares}; chose ${weight}`);
  return { sign, weight, thresholdFor: (rate) => falling[Math.round(rate * falling.length) - 1] };
});
