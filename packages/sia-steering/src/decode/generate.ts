import { checkOptions } from '@theoremkit/core/internal/options';
import { checkModel, type LanguageModel } from '../language-model.js';
import { checkPrompt, type Prompt } from '../prompt.js';
import { rewardOf } from '../value/from-reward.js';
import { isWordValue } from '../value/words/word-value.js';
import { type Generation, noProgress, type Step, summarize } from './generation.js';
import { decodeSteps } from './loop.js';
import { GENERATE_RULES, type GenerateOptions, withDefaults } from './options.js';
import { decodeSpeculatively } from './speculate.js';
import { withoutStop } from './stop.js';

/** The steps of one run, to be read once. */
export interface StepStream extends AsyncIterable<Step> {
  /** The run so far, also after a `break`, an abort or an error. `null` before the first step. */
  readonly result: Generation | null;
}

/**
 * Continues a text, or answers a chat, a token at a time, and steers by `value` where `gate` opens.
 * The model starts at the first read. A `break`, an abort or an error frees its decoder.
 * With `fromReward`, steps come up to 8 at a time, unless `checkVetoes` is off.
 * @throws TheoremkitError `LIMIT_EXCEEDED` when the context is full, and `INVALID_DATA` if every candidate is vetoed.
 * @example for await (const step of stream(model, 'The film was', { value })) process.stdout.write(step.text);
 */
export function stream(model: LanguageModel, prompt: Prompt, options: GenerateOptions = {}): StepStream {
  checkModel(model);
  checkPrompt(prompt);
  checkOptions(options, GENERATE_RULES);
  const progress = noProgress();
  const settings = withDefaults(options);
  const reward = settings.checkVetoes && settings.value && rewardOf(settings.value);
  const decoded = reward
    ? decodeSpeculatively(model, prompt, settings, progress, reward)
    : decodeSteps(model, prompt, settings, progress);
  const setup = { hasDefaultGate: !options.gate, isByWords: isWordValue(options.value) };
  const given: Step[] = [];
  const steps = (async function* () {
    for await (const step of withoutStop(decoded, settings.stop)) {
      settings.signal?.throwIfAborted();
      given.push(step);
      yield step;
    }
  })();
  return {
    [Symbol.asyncIterator]: () => steps,
    get result() {
      if (given.length === 0) return null;
      const finishReason = given.length === progress.steps.length ? progress.finishReason : null;
      return summarize(prompt, { ...progress, steps: given, finishReason }, setup);
    },
  };
}

/**
 * The whole of {@link stream}.
 * @example const { text, junctionRate, kl } = await generate(model, 'The film was', { value, gate: entropyGate(1.8) });
 */
export async function generate(
  model: LanguageModel,
  prompt: Prompt,
  options: GenerateOptions = {},
): Promise<Generation> {
  const run = stream(model, prompt, options);
  for await (const _ of run);
  return run.result as Generation;
}
