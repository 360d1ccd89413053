// The entropy threshold as an empirical quantile (Hu et al. 2026). One generation a prompt, or two with a value model.
import { createRandom, type LongWorkOptions, type StopReason, TheoremkitError } from '@theoremkit/core';
import { checkOptions, checkValue, rule } from '@theoremkit/core/internal/options';
import { formatPercent, plural, quote } from '@theoremkit/core/internal/text';
import { inParallel, LONG_WORK_RULES, Watch } from '@theoremkit/core/internal/work';
import { generate } from './decode/generate.js';
import { GENERATE_RULES, type GenerateOptions } from './decode/options.js';
import type { LanguageModel } from './language-model.js';
import { checkPrompt, type Prompt } from './prompt.js';
import { entropyGate, RATE_RULE } from './step/gates.js';

/** Stopped early, it starts no further prompt. The first is always answered. */
export interface CalibrateOptions extends Omit<GenerateOptions, 'gate'>, LongWorkOptions {
  /** The share of tokens to steer, from 0 to 1. */
  rate: number;
  /** How many prompts may be under way at once. Default: 1. */
  concurrency?: number;
}

export interface Calibration {
  /** For `entropyGate`. It holds for this model and `topK`. */
  readonly threshold: number;
  /** The share of the unsteered tokens that reach it. Ties can keep it from the rate asked for. */
  readonly rate: number;
  /** The share that was steered in a second pass with `value`, or `null` if there was none. */
  readonly steeredRate: number | null;
  /** The number of unsteered tokens. */
  readonly steps: number;
  readonly stoppedBy: StopReason | null;
  readonly warnings: readonly string[];
}

const NOTABLE_MISS = 0.05;
const FEWEST_STEPS = 100;

/**
 * The entropy threshold at which a share `rate` of tokens are junctions: a quantile over unsteered responses.
 * Steering changes the text and so the rate. Pass `value` and `weight` too, to learn by how much.
 * @example const { threshold } = await calibrate(model, prompts, { rate: 0.2, maxTokens: 32 });
 */
export async function calibrate(
  model: LanguageModel,
  prompts: readonly Prompt[],
  options: CalibrateOptions,
): Promise<Calibration> {
  const { gate: _, ...runRules } = GENERATE_RULES;
  checkOptions(options, { ...runRules, ...LONG_WORK_RULES, rate: RATE_RULE, concurrency: rule.integer(1) });
  const { rate: wanted, concurrency = 1, seed = 0, signal, value, timeLimitMs, onProgress, ...shared } = options;
  checkValue('rate', wanted, RATE_RULE);
  if (!Array.isArray(prompts) || prompts.length === 0) {
    throw new TheoremkitError(
      'INVALID_DATA',
      `calibrate needs an array of at least one prompt, got ${quote(prompts)}.`,
    );
  }
  prompts.forEach(checkPrompt);

  const random = createRandom(seed);
  const watch = new Watch({ timeLimitMs, onProgress }, {});
  const runs = { started: 0, ended: 0, planned: prompts.length * (value ? 2 : 1) };
  const pass = async (steering: GenerateOptions): Promise<{ entropy: number; steered: boolean }[]> => {
    const run = async (index: number, lane: AbortSignal) => {
      if (runs.started++ > 0 && watch.shouldStop()) return [];
      const seed = random.stream(index).integer(Number.MAX_SAFE_INTEGER);
      const { steps } = await generate(model, prompts[index], { ...shared, ...steering, seed, signal: lane });
      watch.update({ fraction: ++runs.ended / runs.planned });
      return steps.map(({ entropy, steered }) => ({ entropy, steered }));
    };
    return (await inParallel(prompts.length, run, { concurrency, signal })).flat();
  };

  const entropies = (await pass({})).map(({ entropy }) => entropy);
  const { threshold, rate } = nearestQuantile(entropies, wanted);
  const steered = value && (await pass({ value, gate: entropyGate(threshold) }));
  const steeredRate = steered?.length ? steered.filter((step) => step.steered).length / steered.length : null;

  const warnings: string[] = [];
  if (entropies.length < FEWEST_STEPS) {
    warnings.push(`The threshold rests on only ${plural(entropies.length, 'token')}. Give more prompts.`);
  } else if (Math.abs(rate - wanted) > NOTABLE_MISS) {
    warnings.push(`Many tokens have equal entropy, so the nearest rate is ${formatPercent(rate)}. Use rateGate.`);
  }
  if (steeredRate !== null && Math.abs(steeredRate - rate) > NOTABLE_MISS) {
    warnings.push(`Steering moved the rate to ${formatPercent(steeredRate)}. rateGate would hold it.`);
  }
  return { threshold, rate, steeredRate, steps: entropies.length, stoppedBy: watch.stoppedBy, warnings };
}

/** Of the cuts between unequal entropies, the one whose share above is nearest to `wanted`. */
function nearestQuantile(entropies: readonly number[], wanted: number): { threshold: number; rate: number } {
  const descending = entropies.toSorted((a, b) => b - a);
  let best = { threshold: descending[0] + 1, rate: 0 };
  for (let above = 1; above <= descending.length; above++) {
    if (descending[above] === descending[above - 1]) continue;
    const rate = above / descending.length;
    if (Math.abs(rate - wanted) >= Math.abs(best.rate - wanted)) break;
    best = { threshold: rate === 1 ? 0 : descending[above - 1], rate };
  }
  return best;
}
