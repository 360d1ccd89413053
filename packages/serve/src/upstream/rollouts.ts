// Rollouts for a trainer: drawn from the model's own distribution, with whole token ids where the upstream has them.
import type { RolloutContext } from '@theoremkit/apr-spw';
import { reasonOf } from '@theoremkit/core/internal/work';
import { badField } from '../http/api-error.js';
import type { Json } from '../http/body.js';
import { obstacleIn, promptIdsOf } from './llama-prompt.js';
import { streamLlama } from './llama-stream.js';
import { fillGaps, llamaLister, readVocabulary, type Vocabulary } from './llama-tokens.js';
import type { Meter } from './meter.js';
import { type Answer, type Sample, sampler } from './sampler.js';
import type { Kind, Upstream } from './upstream.js';

/** Each list is whole, or `null`. */
export interface Tokens {
  readonly prompt_token_ids: readonly number[] | null;
  readonly token_ids: readonly number[] | null;
  readonly token_logprobs: readonly number[] | null;
  /** Why a list is `null`. */
  readonly tokens_reason: string | null;
}

export interface Rollout {
  readonly answer: Answer;
  /** It may cost calls upstream, so it is only for those that are kept, and no part of their time. */
  tokens(): Tokens | Promise<Tokens>;
}

type Draw = (context: RolloutContext) => Promise<Rollout>;

export interface Rollouts {
  readonly draw: Draw;
  /** The distribution that `token_logprobs` are of. */
  readonly law: 'model' | 'model_at_temperature' | 'unknown';
}

// These servers have defaults of their own, such as llama.cpp's top 40 at temperature 0.8. Under those the rollouts
// would not follow the log-probabilities, and the gradient would be biased. These are OpenAI's defaults.
const PLAIN = { temperature: 1, top_p: 1, top_k: -1, min_p: 0, presence_penalty: 0, frequency_penalty: 0 };
const PLAIN_SAMPLING: Record<Kind, Json> = {
  llamacpp: {
    ...PLAIN,
    repeat_penalty: 1,
    typical_p: 1,
    top_n_sigma: -1,
    xtc_probability: 0,
    dry_multiplier: 0,
    dynatemp_range: 0,
    mirostat: 0,
  },
  vllm: { ...PLAIN, repetition_penalty: 1 },
  sglang: { ...PLAIN, repetition_penalty: 1 },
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
  const sampling = (sent: Json, tokensOf: (sample: Sample) => Tokens): Rollouts => {
    const draw = sampler(upstream, kind, sent, meter, 'sampling');
    return { law, draw: (context) => draw(context).then((answer) => ({ answer, tokens: () => tokensOf(answer) })) };
  };
  if (wantsIds === false) return sampling(body, () => noTokens('`return_token_ids` is false.'));
  if (kind === 'other') return sampling(asked, tokensAsSent);
  if (kind !== 'llamacpp') return sampling({ ...body, ...askingForIds(kind, body) }, tokensAsSent);

  const obstacle = body.post_sampling_probs ? 'post_sampling_probs' : obstacleIn(body);
  if (!obstacle) return { law, draw: await llamaDraw(upstream, body, meter, signal) };
  const reason = `llama.cpp cannot give whole token ids and log-probabilities with this \`${obstacle}\`.`;
  if (wantsIds) throw badField(obstacle, `${reason} Leave it out, or \`return_token_ids\`.`);
  return sampling(body, () => noTokens(reason));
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

async function llamaDraw(upstream: Upstream, body: Json, meter: Meter, signal: AbortSignal): Promise<Draw> {
  const prompt = await promptIdsOf(upstream.root, body, signal);
  const { messages, top_logprobs, logprobs, response_format: _, ...sampling } = body;
  const sent = { ...sampling, prompt, logprobs: Math.max(1, Number((messages ? top_logprobs : logprobs) ?? 0)) };
  const list = llamaLister({ ...upstream.root, fetch: meter.fetchFor('token_lookup') }, body, signal);
  const vocabularyOf = async (model: unknown): Promise<Vocabulary> => {
    const kept = vocabularies.get(upstream);
    if (kept && kept.model === model) return kept.vocabulary;
    const vocabulary = await readVocabulary(list, prompt);
    vocabularies.set(upstream, { model, vocabulary });
    return vocabulary;
  };

  return async (context) => {
    const answer = await streamLlama(upstream, sent, meter.open('sampling'), context);
    const { streamed, count, model } = answer;
    const tokens = async (): Promise<Tokens> => {
      const filled = await fillGaps(streamed, count, prompt, list, () => vocabularyOf(model)).catch((error) => {
        signal.throwIfAborted();
        return `Looking up the tokens that llama.cpp withholds failed: ${reasonOf(error)}`;
      });
      if (typeof filled === 'string') return { ...noTokens(filled), prompt_token_ids: prompt };
      return { prompt_token_ids: prompt, token_ids: filled.ids, token_logprobs: filled.logprobs, tokens_reason: null };
    };
    return { answer, tokens };
  };
}
