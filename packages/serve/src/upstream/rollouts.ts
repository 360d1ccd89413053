// Rollouts for a trainer: drawn from the model's own distribution, with whole token ids where the upstream has them.
import { reasonOf } from '@theoremkit/core/internal/work';
import { badField } from '../http/api-error.js';
import type { Json } from '../http/body.js';
import { obstacleIn, promptIdsOf } from './llama-prompt.js';
import { fillGaps, llamaLister, readVocabulary, type Vocabulary } from './llama-tokens.js';
import type { Meter } from './meter.js';
import { type Sample, type Sampler, sampler } from './sampler.js';
import type { Kind, Upstream } from './upstream.js';

/** Each list is whole, or `null`. */
export interface Tokens {
  readonly prompt_token_ids: readonly number[] | null;
  readonly token_ids: readonly number[] | null;
  readonly token_logprobs: readonly number[] | null;
  /** Why a list is `null`. */
  readonly tokens_reason: string | null;
}

export interface Rollouts {
  readonly draw: Sampler;
  tokensOf(sample: Sample): Promise<Tokens>;
  /** The distribution that `token_logprobs` are of. */
  readonly law: 'model' | 'model_at_temperature' | 'unknown';
}

// These servers have defaults of their own, such as llama.cpp's top 40 at temperature 0.8. Under those the rollouts
// would not follow the log-probabilities, and the gradient would be biased. These are OpenAI's defaults.
const UNTRUNCATED = { temperature: 1, top_p: 1, top_k: -1, min_p: 0 };
const PLAIN_SAMPLING: Record<Kind, Json> = {
  llamacpp: { ...UNTRUNCATED, repeat_penalty: 1 },
  vllm: { ...UNTRUNCATED, repetition_penalty: 1 },
  sglang: { ...UNTRUNCATED, repetition_penalty: 1 },
  other: {},
};
const LAWS = { llamacpp: 'model', vllm: 'model', sglang: 'model_at_temperature', other: 'unknown' } as const;

const noTokens = (tokens_reason: string): Tokens => ({
  prompt_token_ids: null,
  token_ids: null,
  token_logprobs: null,
  tokens_reason,
});

export async function rolloutsOf(
  upstream: Upstream,
  asked: Json,
  meter: Meter,
  signal: AbortSignal,
): Promise<Rollouts> {
  const kind = await upstream.kind(signal);
  const { return_token_ids: wantsIds, ...rest } = asked;
  const body = { ...PLAIN_SAMPLING[kind], ...rest };
  const law = LAWS[kind];
  const drawWith = (sent: Json): Sampler => sampler(upstream, kind, sent, meter, 'sampling');
  const without = (reason: string): Rollouts => ({ law, draw: drawWith(body), tokensOf: async () => noTokens(reason) });
  if (wantsIds === false) return without('`return_token_ids` is false.');
  if (kind !== 'llamacpp') {
    const sent = kind === 'other' ? asked : { ...body, ...askingForIds(kind, body) };
    return { law, draw: drawWith(sent), tokensOf: async (sample) => tokensAsSent(sample) };
  }

  const obstacle = body.post_sampling_probs ? 'post_sampling_probs' : obstacleIn(body);
  if (obstacle) {
    const reason = `llama.cpp cannot give whole token ids and log-probabilities with this \`${obstacle}\`.`;
    if (wantsIds) throw badField(obstacle, `${reason} Leave it out, or \`return_token_ids\`.`);
    return without(reason);
  }
  const prompt = await promptIdsOf(upstream.root, body, signal);
  const { messages, top_logprobs, logprobs, response_format: _, ...sampling } = body;
  const listed = Math.max(1, Number((messages ? top_logprobs : logprobs) ?? 0));
  return {
    law,
    draw: drawWith({ ...sampling, prompt, logprobs: listed }),
    tokensOf: (sample) => llamaTokens(upstream, sample, { prompt, model: body.model }, meter, signal),
  };
}

function askingForIds(kind: 'vllm' | 'sglang', { messages, logprobs }: Json): Json {
  if (!messages) return { return_token_ids: true, logprobs: logprobs ?? 1 };
  // SGLang refuses `return_token_ids` in a streamed chat.
  const ids = kind === 'vllm' ? { return_token_ids: true } : { return_input_ids: true, return_output_ids: true };
  return { ...ids, logprobs: true };
}

function tokensAsSent({ prompt, promptTokenIds, promptTokens, ...sample }: Sample): Tokens {
  const isOwnIds = Array.isArray(prompt) && prompt.length === promptTokens && prompt.every(Number.isInteger);
  const prompt_token_ids = promptTokenIds ?? (isOwnIds ? (prompt as number[]) : null);
  // Without the upstream's count, a list with gaps could not be told from a whole one.
  const [token_ids, token_logprobs] = sample.tokens === null ? [null, null] : [sample.tokenIds, sample.logprobs];
  const lists = { prompt_token_ids, token_ids, token_logprobs };
  const missing = Object.entries(lists).flatMap(([name, list]) => (list ? [] : [name]));
  const reason = `The upstream did not send whole ${missing.join(', ')}, with their count.`;
  return { ...lists, tokens_reason: missing.length > 0 ? reason : null };
}

/** That of the model which last needed one. */
const vocabularies = new WeakMap<Upstream, { model: unknown; vocabulary: Vocabulary }>();

async function llamaTokens(
  upstream: Upstream,
  sample: Sample,
  { prompt, model }: { prompt: number[]; model: unknown },
  meter: Meter,
  signal: AbortSignal,
): Promise<Tokens> {
  const sent = tokensAsSent(sample);
  if (sent.token_ids || !sent.prompt_token_ids) return sent;
  const list = llamaLister({ ...upstream.root, fetch: meter.fetchFor('token_lookup') }, model, signal);
  const vocabulary = async (): Promise<Vocabulary> => {
    const kept = vocabularies.get(upstream);
    if (kept && kept.model === sample.model) return kept.vocabulary;
    const read = await readVocabulary(list, prompt);
    vocabularies.set(upstream, { model: sample.model, vocabulary: read });
    return read;
  };
  const filled = await fillGaps(sample, prompt, list, vocabulary).catch((error) => {
    signal.throwIfAborted();
    return `Looking up the tokens that llama.cpp withholds failed: ${reasonOf(error)}`;
  });
  if (typeof filled === 'string') return { ...noTokens(filled), prompt_token_ids: prompt };
  return { prompt_token_ids: prompt, token_ids: filled.ids, token_logprobs: filled.logprobs, tokens_reason: null };
}
