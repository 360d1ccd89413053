import { race } from '@theoremkit/apr-spw';
import { rule } from '@theoremkit/core/internal/options';
import { type BestOfNashOptions, bestOfNash } from '@theoremkit/nash-inference';
import { badField } from '../http/api-error.js';
import { judgeFor, needsJudge } from '../scoring/judge.js';
import { answerToText, questionOf } from '../scoring/text.js';
import { type Sample, type Sampler, sampler } from '../upstream/sampler.js';
import type { ModeContext } from './reply.js';
import { cannotHonour, type ModeRequest, readOptions, refuseGreedy } from './request.js';

type Options = Pick<
  BestOfNashOptions<string>,
  'lazy' | 'tolerance' | 'maxJudgeCalls' | 'timeLimitMs' | 'bothOrders' | 'consistent' | 'onFailure'
>;

const DEFAULT_N = 4;

function readNash(request: ModeRequest): Options & { seed?: number } {
  const options = readOptions<Options>(request, {
    lazy: rule.boolean,
    tolerance: rule.number(0, 1),
    maxJudgeCalls: rule.integer(0),
    timeLimitMs: rule.number(0, 2 ** 31 - 1),
    bothOrders: rule.boolean,
    consistent: rule.boolean,
    onFailure: rule.oneOf('throw', 'tie'),
  });
  // The library would find these only after the sampling.
  if (options.consistent && options.bothOrders === false) {
    throw badField('nash.consistent', '`nash.consistent` compares the two orders, so it needs `both_orders`.');
  }
  if (options.lazy === false && options.timeLimitMs !== undefined) {
    throw badField('nash.time_limit_ms', '`nash.time_limit_ms` needs `lazy`, which judges in waves.');
  }
  if (request.n === 1) throw badField('n', '`nash` chooses among `n` answers, so `n` must be at least 2.');
  if (Array.isArray(request.body.prompt)) throw cannotHonour('nash', 'prompt', 'The judge needs text, not token ids.');
  if (request.body.return_token_ids) throw cannotHonour('nash', 'return_token_ids');
  refuseGreedy(request);
  return options;
}

/** The one choice is drawn from the lottery that no sample beats. */
export async function answerByNash(request: ModeRequest, context: ModeContext): Promise<void> {
  const { settings, upstream, signal, reply } = context;
  const options = readNash(request);
  needsJudge(settings);
  const { n = Math.min(DEFAULT_N, settings.maxN), body } = request;
  const kind = await upstream.kind(signal);
  const draw = sampler(upstream, kind, body, reply.meter, 'sampling');
  const { samples, seed, warnings } = await takeSamples(draw, n, options.seed, signal);

  // A judge sees only text, and would often miss that an answer breaks off.
  const whole = samples.filter(({ finishReason }) => finishReason !== 'length');
  const entered = whole.length > 0 ? whole : samples;
  if (whole.length === 0) warnings.push('Every sample was cut off at the token limit.');
  else if (whole.length < samples.length)
    warnings.push(`Left out ${samples.length - whole.length} of ${n} samples as cut off.`);

  const result = await bestOfNash<string>({
    ...options,
    candidates: entered.map(answerToText),
    judge: judgeFor(context, kind),
    prompt: questionOf(body),
    seed,
    signal,
  });
  await reply.add(entered[result.index]);
  await reply.end({
    lottery: result.candidates.map((text, i) => ({ text, probability: result.probabilities[i] })),
    chosen: result.index,
    gap: result.gap,
    converged: result.converged,
    judge_calls: result.judgeCalls,
    failed_verdicts: result.failedVerdicts,
    position_bias: result.positionBias,
    seed,
    warnings: [...warnings, ...result.warnings].map((warning) => reply.redact(warning)),
  });
}

/** In the order of launch, so that a seed repeats the draw. Those that fail are left out, unless all do. */
async function takeSamples(
  draw: Sampler,
  n: number,
  given: number | undefined,
  signal: AbortSignal,
): Promise<{ samples: Sample[]; seed: number; warnings: string[] }> {
  let firstFailure: unknown;
  const noteFailure = (error: unknown): never => {
    firstFailure ??= error;
    throw error;
  };
  const all = { n, k: n, seed: given, onFailure: 'flag', stallTimeoutMs: Infinity, signal } as const;
  const { kept, failed, seed } = await race((rollout) => draw(rollout).catch(noteFailure), all).settled;
  if (kept.length === 0) throw firstFailure;
  return {
    samples: kept.toSorted((a, b) => a.index - b.index).map(({ value }) => value),
    seed,
    warnings:
      failed.length > 0 ? [`Left out ${failed.length} of ${n} samples, which failed: ${failed[0].message}`] : [],
  };
}
