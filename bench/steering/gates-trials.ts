import {
  entropyGate,
  firstTokensGate,
  fromReward,
  type GenerateOptions,
  generate,
  type Reward,
  randomGate,
} from '@theoremkit/sia-steering';
import { remember } from '../language/store.js';
import type { GateKind } from './arms.js';
import { pilot } from './gates-pilot.js';
import { batchedModel, COMMON, chatFor, rewardFor, TOKENS } from './gates-task.js';
import { logprobOfSteps, type Outcome } from './outcomes.js';

export const KINDS: readonly GateKind[] = ['entropy', 'random', 'first'];
export const RATES = [0.2, 0.4];
const SEEDS = 10;
/** Unsteered responses to an opening. The first ones pair with the steered ones, and Best-of-N chooses among all. */
export const POOL = 12;
const FIRST_SEED = 1_000_000; // past those of the pilot

/** All responses to one opening. */
export interface Trial {
  readonly prompt: string;
  readonly plain: readonly Outcome[];
  /** By kind of gate, then by rate, then by seed. */
  readonly steered: readonly (readonly (readonly Outcome[])[])[];
}

export async function steeringFor(kind: GateKind, rate: number, reward: Reward): Promise<GenerateOptions> {
  const { weight, thresholdFor } = await pilot();
  const gates = {
    entropy: entropyGate(thresholdFor(rate)),
    random: randomGate(rate),
    first: firstTokensGate(Math.round(rate * TOKENS)),
  };
  return { ...COMMON, value: fromReward(reward), gate: gates[kind], weight };
}

/** All arms get the same seeds and write at once, so they share the work where their texts agree. */
export async function runTrial(prompt: string, index: number): Promise<Trial> {
  const { sign, weight, thresholdFor } = await pilot();
  return remember(['gates', TOKENS, sign * weight, RATES.map(thresholdFor), SEEDS, POOL, prompt], async () => {
    const [model, reward] = [await batchedModel(), await rewardFor(prompt, sign)];
    const respond = async (options: GenerateOptions, seed: number): Promise<Outcome> => {
      const { text, steps, kl, valueCalls } = await generate(model, chatFor(prompt), { ...options, seed });
      return {
        prompt,
        text,
        reward: (await reward([text], { prompt }))[0],
        tokens: steps.length,
        junctions: steps.filter(({ steered }) => steered).length,
        valueCalls,
        kl,
        logprob: logprobOfSteps(steps),
      };
    };
    const run = (options: GenerateOptions, count: number): Promise<Outcome[]> =>
      Promise.all(Array.from({ length: count }, (_, i) => respond(options, FIRST_SEED + index * POOL + i)));
    const arms = await Promise.all(
      KINDS.map((kind) => Promise.all(RATES.map((rate) => steeringFor(kind, rate, reward)))),
    );
    const [plain, ...steered] = await Promise.all([
      run(COMMON, POOL),
      ...arms.map((byRate) => Promise.all(byRate.map((options) => run(options, SEEDS)))),
    ]);
    return { prompt, plain, steered };
  });
}
