import { checkValue } from '@theoremkit/core/internal';
import { type LanguageModelMiddleware, simulateStreamingMiddleware } from 'ai';
import type { JudgeContext } from '../judges/judge.js';
import { BEST_OF_NASH_RULES, type BestOfNashOptions, bestOfNash } from '../select/best-of-nash.js';
import { checkJudging } from '../select/judging-options.js';
import { answerToText, promptToText } from './as-text.js';
import type { Call, Generation, Usage } from './model.js';
import { JUDGE_USAGES, totalUsage } from './usage.js';

/** The options of `bestOfNash`, less those that each call supplies. */
export interface BestOfNashMiddlewareOptions
  extends Omit<BestOfNashOptions<string>, 'candidates' | 'sample' | 'key' | 'prompt' | 'seed' | 'signal'> {
  /** How many answers to sample for each call. */
  n: number;
}

const {
  candidates: _candidates,
  sample: _sample,
  key: _key,
  prompt: _prompt,
  seed: _seed,
  signal: _signal,
  ...RULES
} = BEST_OF_NASH_RULES;

/**
 * Makes a model answer `n` times, and return the Best-of-Nash answer with the usage of all calls. The rest of the
 * result is in `providerMetadata.nash`. A stream starts once the answer is chosen.
 * @example wrapLanguageModel({ model, middleware: bestOfNashMiddleware({ n: 8, judge: llmJudge(judgeModel) }) });
 */
export function bestOfNashMiddleware(options: BestOfNashMiddlewareOptions): LanguageModelMiddleware {
  checkJudging(options, RULES);
  checkValue('n', options.n, RULES.n);
  const simulate = simulateStreamingMiddleware().wrapStream as NonNullable<LanguageModelMiddleware['wrapStream']>;
  return {
    specificationVersion: 'v3',
    wrapGenerate: (call) => choose(call, options),
    wrapStream: (call) => simulate({ ...call, doGenerate: () => choose(call, options) }),
  };
}

async function choose({ model, params }: Call, options: BestOfNashMiddlewareOptions): Promise<Generation> {
  const { judge, batchJudge } = options;
  const generations: Generation[] = [];
  const failures = new Set<unknown>();
  const judgeUsages: Usage[] = [];
  const metered = (context: JudgeContext): JudgeContext => Object.assign(context, { [JUDGE_USAGES]: judgeUsages });

  const { choice, ...result } = await bestOfNash<string>({
    ...options,
    judge: judge && ((first, second, context) => judge(first, second, metered(context))),
    batchJudge: batchJudge && ((pairs, context) => batchJudge(pairs, metered(context))),
    async sample(index, { signal }) {
      // One seed for all would give one answer n times. Without a seed, the provider draws its own.
      const seed = params.seed === undefined ? undefined : params.seed + index;
      try {
        generations[index] = await model.doGenerate({ ...params, seed, abortSignal: signal });
      } catch (error) {
        failures.add(error);
        throw error;
      }
      return answerToText(generations[index]);
    },
    prompt: promptToText(params.prompt),
    seed: params.seed,
    signal: params.abortSignal,
  }).catch((error) => {
    // The SDK retries, and its users catch, only the provider's own errors.
    throw failures.has(error?.cause) ? error.cause : error;
  });

  const chosen = generations[result.index];
  const [sampling, judging] = [totalUsage(generations.map(({ usage }) => usage)), totalUsage(judgeUsages)];
  return {
    ...chosen,
    usage: totalUsage([sampling, judging]),
    warnings: [...chosen.warnings, ...result.warnings.map((message) => ({ type: 'other' as const, message }))],
    providerMetadata: {
      ...chosen.providerMetadata,
      nash: { ...result, warnings: [...result.warnings], usage: { sampling, judging } },
    },
  };
}
