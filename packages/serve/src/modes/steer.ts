import { randomInt } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { TheoremkitError } from '@theoremkit/core';
import { rule } from '@theoremkit/core/internal/options';
import {
  entropyGate,
  fromReward,
  type GenerateOptions,
  type Generation,
  type Message,
  type Prompt,
  type Reward,
  stream,
} from '@theoremkit/sia-steering';
import { type ServerModel, serverModel } from '@theoremkit/sia-steering/server';
import { ApiError, badField } from '../http/api-error.js';
import type { Json } from '../http/body.js';
import { outsideReward } from '../scoring/outside.js';
import type { ModeContext } from './reply.js';
import { cannotHonour, checkField, type ModeRequest, readOptions } from './request.js';

interface Options extends Pick<GenerateOptions, 'weight' | 'topK' | 'maxJunctions' | 'repetitionPenalty'> {
  entropyThreshold?: number;
}

/** Each token is a request upstream, so there must be some limit. */
const DEFAULT_MAX_TOKENS = 512;
const TOP_K = rule.integer(1, 1000);
/** These only label a request, and do not change its answer. */
const LABELS = ['user', 'metadata', 'safety_identifier', 'prompt_cache_key'];
/** Clients often send these values unasked, and they ask for nothing. */
const NEUTRAL: Json = {
  top_p: 1,
  min_p: 0,
  frequency_penalty: 0,
  presence_penalty: 0,
  logprobs: false,
  logit_bias: {},
  store: false,
  tools: [],
  tool_choice: 'none',
  response_format: { type: 'text' },
  modalities: ['text'],
};

/** Tokens are drawn here and not upstream, so any field that is not known would go unheeded. */
function readSteer(request: ModeRequest): { prompt: Prompt; options: GenerateOptions } {
  const {
    model: _,
    messages,
    prompt,
    temperature,
    max_tokens,
    max_completion_tokens,
    stop,
    top_k,
    ...rest
  } = request.body;
  const { entropyThreshold, ...own } = readOptions<Options>(request, {
    weight: { expected: 'a number', accepts: Number.isFinite },
    entropyThreshold: rule.number(0),
    topK: TOP_K,
    maxJunctions: rule.integer(0),
    repetitionPenalty: rule.number(0, 100),
  });
  const other = Object.keys(rest).find(
    (name) => !LABELS.includes(name) && !isDeepStrictEqual(rest[name], NEUTRAL[name]),
  );
  if (other) throw cannotHonour('steer', other, /penalty/.test(other) ? 'Use `steer.repetition_penalty`.' : undefined);
  if ((request.n ?? 1) > 1) throw cannotHonour('steer', 'n', 'It writes one answer, so send several requests.');
  if (Array.isArray(prompt)) throw cannotHonour('steer', 'prompt', 'The reward needs text, not token ids.');
  checkField('top_k', top_k, TOP_K);
  if (top_k && own.topK) throw badField('top_k', '`top_k` is given twice.');

  const given = {
    ...own,
    topK: own.topK ?? top_k,
    temperature,
    stop,
    maxTokens: max_completion_tokens ?? max_tokens ?? DEFAULT_MAX_TOKENS,
    // With the library's fixed default, every request would get the same answer.
    seed: own.seed ?? randomInt(2 ** 31),
    gate: entropyThreshold === undefined ? undefined : entropyGate(entropyThreshold),
  };
  return {
    prompt: request.isChat ? (messages as Json[]).map(toMessage) : (prompt as string),
    options: Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
  };
}

function toMessage({ role, content, tool_calls: calls, name }: Json, i: number): Message {
  if (Object(calls).length > 0) throw cannotHonour('steer', `messages[${i}].tool_calls`);
  if (name) throw cannotHonour('steer', `messages[${i}].name`);
  const texts = Array.isArray(content) ? content.map((part) => part?.type === 'text' && part.text) : [content];
  if (!rule.texts.accepts(texts)) throw cannotHonour('steer', `messages[${i}].content`, 'It must be text.');
  return { role: role === 'developer' ? 'system' : (role as string), content: texts.join('\n') };
}

async function modelFor(name: unknown, { upstream, reply, signal }: ModeContext): Promise<ServerModel> {
  const server = { ...upstream.server, fetch: reply.meter.fetchFor('sampling'), signal };
  try {
    return await serverModel({ ...server, model: name as string | undefined });
  } catch (error) {
    if (!(error instanceof TheoremkitError && error.code === 'INVALID_OPTION')) throw error;
    // llama.cpp answers to any name when it has one model, as it does for requests that pass through.
    const only = (await upstream.kind(signal)) === 'llamacpp' && (await serverModel(server).catch(() => undefined));
    if (only) return only;
    throw new ApiError(404, 'model_not_found', error.message, 'model');
  }
}

/** The one choice is drawn a token at a time, from the upstream's candidates and the server's reward. */
export async function answerBySteering(request: ModeRequest, context: ModeContext): Promise<void> {
  const { settings, signal, reply } = context;
  const { prompt, options } = readSteer(request);
  if (!settings.reward && !settings.steering) {
    const flags = '--reward MODULE_OR_URL, --favor WORDS or --avoid WORDS';
    throw new ApiError(
      400,
      'no_reward',
      `\`steer\` needs something to steer by. Start the server with ${flags}.`,
      'steer',
    );
  }
  const model = await modelFor(request.body.model, context);
  const reward = settings.reward ? outsideReward(settings.reward, settings.timeoutMs) : undefined;
  const defaults = (await settings.steering?.(model, reward)) ?? { value: fromReward(reward as Reward) };
  const run = stream(model, prompt, { ...defaults, ...options, signal });
  reply.nameModel(model.name);
  for await (const { text } of run) if (request.stream && text !== '') await reply.write(text);

  const { text, steps, finishReason, junctionRate, kl, warnings } = run.result as Generation;
  await reply.add({ text: request.stream ? '' : text, finishReason: finishReason === 'maxTokens' ? 'length' : 'stop' });
  await reply.end({
    tokens: steps.length,
    junctions: steps.filter(({ steered }) => steered).map(({ index }) => index),
    junction_rate: junctionRate,
    // JSON would make this `null` anyway. It is infinite when a greedy choice was changed.
    kl: Number.isFinite(kl) ? kl : null,
    seed: options.seed,
    warnings: warnings.map((warning) => reply.redact(warning)),
  });
}
