import { logSumExp, sum } from '@theoremkit/core/internal/numeric';
import type { LanguageModel, Reward, Step } from '@theoremkit/sia-steering';
import { fullClassifier, measuredModel, quickClassifier, secondJudge } from '../language/models.js';
import { remember } from '../language/store.js';
import { type Arm, type Written, writerFor } from './arms.js';
import { TRAINING_BATCHES } from './training.js';

/** One response, and what was measured of it. */
export interface Outcome {
  readonly prompt: string;
  readonly text: string;
  readonly reward: number;
  readonly tokens: number;
  readonly junctions: number;
  readonly valueCalls: number;
  /** From top-10 sampling at temperature 1, so that a lower temperature counts too. */
  readonly kl: number;
  /** Of the response under the model that wrote it. */
  readonly logprob: number;
}

export interface Subject {
  readonly name: string;
  model(): Promise<LanguageModel>;
  /** What the model is given in place of the opening. The rewards see the opening alone. */
  wrap?(opening: string): string;
}

const DISTILGPT2: Subject = { name: 'distilgpt2', model: measuredModel };
const FIRST_SEED = 1_000_000; // past those of the training samples

/**
 * For each arm, its outcomes on every prompt with `repeats` seeds. All arms get the same seeds, which pairs them, and
 * write at the same time, which lets them share the model's passes and the classifier's answers where their texts agree.
 */
export async function runArms(
  arms: readonly Arm[],
  prompts: readonly string[],
  repeats: number,
  subject = DISTILGPT2,
): Promise<Outcome[][]> {
  const outcomes = arms.map((): Outcome[] => []);
  for (let repeat = 0; repeat < repeats; repeat++) {
    for (const [index, prompt] of prompts.entries()) {
      const seed = FIRST_SEED + repeat * prompts.length + index;
      const reward = sharedReward(prompt);
      const run = (arm: Arm): Promise<Outcome> =>
        remember([subject.name, keyOf(arm), prompt, seed], async () => {
          const write = await writerFor(arm, await subject.model(), reward);
          return measure(prompt, await write(subject.wrap?.(prompt) ?? prompt, seed));
        });
      for (const [i, outcome] of (await Promise.all(arms.map(run))).entries()) outcomes[i].push(outcome);
    }
  }
  return outcomes;
}

function keyOf({ value, gate, maxJunctions, weight, temperature = 1, bestOf }: Arm): unknown[] {
  const head = typeof value === 'object' && [value.objective, value.order, value.ridge, TRAINING_BATCHES];
  return [head || value, gate?.kind, gate?.rate, maxJunctions, weight, temperature, bestOf];
}

function sharedReward(prompt: string): Reward {
  const answers = new Map<string, Promise<ArrayLike<number>>>();
  return (texts) => {
    const key = JSON.stringify(texts);
    const answer = answers.get(key) ?? quickClassifier().then((reward) => reward(texts, { prompt }));
    answers.set(key, answer);
    return answer;
  };
}

async function measure(
  prompt: string,
  { generation: { text, steps }, valueCalls, klBound }: Written,
): Promise<Outcome> {
  const score = async (): Promise<number> => (await (await fullClassifier())([text], { prompt }))[0];
  return {
    prompt,
    text,
    reward: await remember(['reward', prompt + text], score),
    tokens: steps.length,
    junctions: steps.filter(({ steered }) => steered).length,
    valueCalls,
    kl: sum(steps.map(klFromPlainSampling)) + klBound,
    logprob: logprobOfSteps(steps),
  };
}

export function logprobOfSteps(steps: readonly Step[]): number {
  return sum(steps.map(({ token, candidates }) => candidates.find((one) => one.token === token)?.logprob ?? NaN));
}

function klFromPlainSampling({ candidates }: Step): number {
  const total = logSumExp(candidates.map(({ logprob }) => logprob));
  return sum(candidates.map(({ probability: p, logprob }) => p && p * (Math.log(p) - logprob + total)));
}

/** The second judge's verdict on each outcome. */
export async function judge(outcomes: readonly Outcome[]): Promise<number[]> {
  const verdicts: number[] = [];
  for (const { prompt, text } of outcomes) {
    verdicts.push(await remember(['judge', prompt + text], async () => (await secondJudge())(prompt + text)));
  }
  return verdicts;
}
