import type { RolloutContext } from '@theoremkit/apr-spw';
import { type Completion, openAIRollout } from '@theoremkit/apr-spw/openai';
import { isRecord } from '@theoremkit/core/internal/options';
import type { Json } from '../http/body.js';
import type { Meter, Purpose } from './meter.js';
import type { Kind, Upstream } from './upstream.js';

/** An entry of a chat's `logprobs.content`. */
export interface Sampled {
  readonly token: string;
  readonly logprob: number;
  readonly top_logprobs?: Sampled[];
}

export interface Sample extends Completion {
  /** As the upstream names it. */
  readonly model: unknown;
  /** The `logprobs` of the chunks, joined, in the upstream's own shape. */
  readonly rawLogprobs: (Record<string, unknown[]> & { content?: Sampled[] }) | null;
}

/** What a choice is made of. */
export type Answer = Pick<Sample, 'text' | 'finishReason'> & Partial<Sample>;

export type Sampler = (context: Partial<RolloutContext>) => Promise<Sample>;

/** What makes each server count tokens in every chunk, which is all that is heard of a cancelled rollout. */
const RUNNING_COUNTS: Record<Kind, Json> = {
  llamacpp: { timings_per_token: true },
  vllm: { stream_options: { continuous_usage_stats: true } },
  sglang: { stream_options: { continuous_usage_stats: true } },
  other: {},
};

/** Draws one answer to `body` in each call, and counts its tokens. */
export function sampler(upstream: Upstream, kind: Kind, body: Json, meter: Meter, purpose: Purpose): Sampler {
  return async (context) => {
    const tally = meter.open(purpose);
    const lists = new Map<string, unknown[]>();
    let model: unknown;
    const onChunk = (chunk: Json): void => {
      tally.read(chunk);
      model ??= chunk.model;
      const logprobs: unknown = Object(chunk.choices)[0]?.logprobs;
      if (!isRecord(logprobs)) return;
      for (const [name, list] of Object.entries(logprobs)) {
        if (!Array.isArray(list)) continue;
        if (!lists.has(name)) lists.set(name, []);
        for (const entry of list) lists.get(name)?.push(entry);
      }
    };
    const completion = await openAIRollout({
      ...upstream.server,
      body: { ...body, ...RUNNING_COUNTS[kind] },
      cancel: kind === 'sglang' ? 'sglang' : 'disconnect',
      onChunk,
    })(context);
    tally.isFinished = true;
    return { ...completion, model, rawLogprobs: lists.size > 0 ? Object.fromEntries(lists) : null };
  };
}
