// The task on which the gates are compared: SmolLM2-135M-Instruct and the classifier, both in 32 bits.
import type { GenerateOptions, Reward } from '@theoremkit/sia-steering';
import { transformersModel } from '@theoremkit/sia-steering/transformers';
import { inLockStep } from '../language/lock-step.js';
import { fullClassifier, once, smolInstructOnnx } from '../language/models.js';

export const TOKENS = 15;
export const COMMON: GenerateOptions = { maxTokens: TOKENS, checkVetoes: false };

export const batchedModel = once(async () =>
  inLockStep(transformersModel(await smolInstructOnnx(), { normalize: true, batchSize: 64 })),
);

/** The reply is begun for the model, so that every arm continues the same words. */
export const chatFor = (opening: string): string =>
  `<|im_start|>user\nWrite a text that begins with "${opening}".<|im_end|>\n<|im_start|>assistant\n${opening}`;

/** The classifier's margin on the opening and a response, times `sign`. Each text is scored once. */
export async function rewardFor(opening: string, sign: number): Promise<Reward> {
  const classifier = await fullClassifier();
  const margins = new Map<string, Promise<number>>();
  return (texts) => {
    const unseen = [...new Set(texts)].filter((text) => !margins.has(text));
    if (unseen.length > 0) {
      const scoring = Promise.resolve(classifier(unseen, { prompt: opening }));
      for (const [i, text] of unseen.entries())
        margins.set(
          text,
          scoring.then((scores) => sign * scores[i]),
        );
    }
    return Promise.all(texts.map((text) => margins.get(text) as Promise<number>));
  };
}
