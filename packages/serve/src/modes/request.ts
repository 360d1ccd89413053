import { TheoremkitError } from '@theoremkit/core';
import { checkOptions, checkValue, isRecord, type OptionRule, rule } from '@theoremkit/core/internal/options';
import { ApiError, badField, toSnakeCase } from '../http/api-error.js';
import type { Json } from '../http/body.js';

export const MODES = ['race', 'nash', 'steer'] as const;
export type Mode = (typeof MODES)[number];
export type Path = 'chat/completions' | 'completions';

/** A request with one of our fields. */
export interface ModeRequest {
  readonly mode: Mode;
  readonly isChat: boolean;
  /** What our field holds. */
  readonly options: Json;
  readonly n: number | undefined;
  readonly seed: number | undefined;
  readonly stream: boolean;
  readonly includeUsage: boolean;
  /** The other fields, less those that are `null`, which means unset. */
  readonly body: Json;
}

const OBJECT: OptionRule = { expected: 'an object', accepts: isRecord };
const MESSAGES: OptionRule = {
  expected: 'an array of one or more messages, each with a role',
  accepts: (value) => Array.isArray(value) && value.length > 0 && value.every((item) => typeof item?.role === 'string'),
};
const PROMPT: OptionRule = {
  expected: 'one prompt, as text or token ids',
  accepts: (value) =>
    typeof value === 'string' || (Array.isArray(value) && value.length > 0 && value.every(Number.isInteger)),
};
const STOP: OptionRule = {
  expected: 'text or an array of up to 64 texts, none of them empty',
  accepts: (value) => [value].flat().length <= 64 && [value].flat().every((text) => typeof text === 'string' && text),
};
/** OpenAI's limit. The lists of all `n` answers are held here, and llama.cpp would send its vocabulary with each token. */
const LISTED = rule.integer(0, 20);
/** No mode can honour these, unless they have the value here. */
const NEVER = {
  best_of: 1,
  echo: false,
  audio: undefined,
  functions: undefined,
  // llama.cpp's names for `n` and `top_logprobs`.
  n_cmpl: 1,
  n_probs: 0,
  // These name one request to SGLang and vLLM, and we make many.
  rid: undefined,
  request_id: undefined,
  // vLLM's beam search gives the same answer each time.
  use_beam_search: false,
};

const withoutNulls = (fields: Json): Json => Object.fromEntries(Object.entries(fields).filter(([, is]) => is !== null));

/** Throws a 400 that names the field, unless `value` is unset or as `fieldRule` wants it. */
export function checkField(name: string, value: unknown, fieldRule: OptionRule): void {
  try {
    if (value !== undefined) checkValue(name, value, fieldRule);
  } catch (error) {
    throw badField(name, (error as Error).message);
  }
}

export function modeOf(body: Json): Mode | undefined {
  // Python's client unwraps this. From any other it would pass through, and come back neither raced nor steered.
  const wrapped = MODES.find((name) => Object(body.extra_body)[name]);
  if (wrapped)
    throw badField('extra_body', `Put \`${wrapped}\` beside \`model\`. Only Python's client has \`extra_body\`.`);
  const [mode, other] = MODES.filter((name) => body[name] !== undefined && body[name] !== null);
  if (other) throw badField(other, `\`${mode}\` and \`${other}\` cannot be combined. Send one of them.`);
  return mode;
}

/** The limit also holds for requests that pass through. */
export function checkCount(body: Json, maxN: number): void {
  const name = ['n', 'best_of', 'n_cmpl'].find(
    (field) => typeof body[field] !== 'object' && Number(body[field]) > maxN,
  );
  if (name) throw new ApiError(400, 'n_too_large', `\`${name}\` may be at most ${maxN} (--max-n).`, name);
}

export function readRequest(path: Path, fields: Json, mode: Mode): ModeRequest {
  const { race, nash, steer, n, seed, stream, stream_options, ...body } = withoutNulls(fields);
  const isChat = path === 'chat/completions';
  checkField(mode, race ?? nash ?? steer, { ...OBJECT, expected: 'an object, such as {}' });
  checkField('n', n, rule.integer(1));
  checkField('seed', seed, rule.seed);
  checkField('stream', stream, rule.boolean);
  checkField('stream_options', stream_options, OBJECT);
  const { include_usage = false, include_obfuscation: _, ...streamRest } = withoutNulls(Object(stream_options));
  checkField('stream_options.include_usage', include_usage, rule.boolean);
  const [unknown] = Object.keys(streamRest).filter((name) => streamRest[name] !== false);
  if (unknown) throw cannotHonour(mode, `stream_options.${unknown}`);
  checkField('model', body.model, rule.text);
  checkField('temperature', body.temperature, rule.number(0));
  for (const name of ['max_tokens', 'max_completion_tokens', 'n_predict'])
    checkField(name, body[name], rule.integer(1));
  checkField('logprobs', body.logprobs, isChat ? rule.boolean : LISTED);
  checkField('top_logprobs', body.top_logprobs, LISTED);
  checkField('stop', body.stop, STOP);

  if (!isChat && Array.isArray(body.prompt) && body.prompt.length === 1 && !Number.isInteger(body.prompt[0])) {
    [body.prompt] = body.prompt;
  }
  const [own, foreign] = isChat ? ['messages', 'prompt'] : ['prompt', 'messages'];
  checkField(own, body[own] ?? null, isChat ? MESSAGES : PROMPT);
  if (foreign in body) throw badField(foreign, `/v1/${path} takes \`${own}\`, not \`${foreign}\`.`);
  for (const [name, neutral] of Object.entries(NEVER)) {
    if (name in body && body[name] !== neutral) throw cannotHonour(mode, name);
    delete body[name];
  }
  return {
    mode,
    isChat,
    options: withoutNulls(fields[mode] as Json),
    n: n as number | undefined,
    seed: seed as number | undefined,
    stream: stream === true,
    includeUsage: include_usage === true,
    body,
  };
}

export function cannotHonour(mode: Mode, name: string, advice = 'Leave it out.'): ApiError {
  return new ApiError(400, 'unsupported_field', `\`${mode}\` cannot honour \`${name}\`. ${advice}`, name);
}

/** Several samples of a greedy model are one sample. */
export function refuseGreedy({ mode, body }: ModeRequest): void {
  const name = (body.temperature === 0 && 'temperature') || (body.top_k === 1 && 'top_k');
  if (name)
    throw badField(name, `At this \`${name}\` all answers are the same, so \`${mode}\` has nothing to choose from.`);
}

/**
 * The options in our field, under the library's names, with the request's `seed`. On the wire they are in snake case,
 * like OpenAI's own, but the library's spelling is understood too.
 */
export function readOptions<Options>(
  { mode, options, seed }: ModeRequest,
  rules: { readonly [Name in keyof Required<Options>]: OptionRule },
): Options & { seed?: number } {
  const allRules: Record<string, OptionRule> = { ...rules, seed: rule.seed };
  const names = new Map(Object.keys(allRules).map((name) => [toSnakeCase(name), name]));
  const read: Json = { seed };
  for (const [key, value] of Object.entries(options)) {
    const name = names.get(key) ?? (Object.hasOwn(allRules, key) ? key : undefined);
    if (!name) throw unknownOption(mode, key, [...names.keys()]);
    if (read[name] !== undefined) throw badField(`${mode}.${key}`, `\`${toSnakeCase(name)}\` is given twice.`);
    checkField(`${mode}.${key}`, value, allRules[name]);
    read[name] = value;
  }
  return read as Options & { seed?: number };
}

const AT_START = ['judge', 'judge_model', 'judgeModel', 'rubric', 'reward', 'value', 'favor', 'avoid'];

function unknownOption(mode: Mode, key: string, names: readonly string[]): ApiError {
  const param = `${mode}.${key}`;
  if (AT_START.includes(key)) return badField(param, `\`${param}\` is set when the server starts, never by a request.`);
  if (key === 'n') return badField(param, `\`n\` stands beside \`${mode}\`, not in it.`);
  let hint = '';
  try {
    checkOptions({ [key]: true }, Object.fromEntries(names.map((name) => [name, rule.boolean])));
  } catch (error) {
    if (error instanceof TheoremkitError) hint = error.message;
  }
  return badField(param, `In \`${mode}\`: ${hint}`);
}
