import { plural, quote } from '@theoremkit/core/internal/text';
import { serverError } from './events.js';

export interface ToolCall {
  readonly id: string;
  readonly name: string;
  /** JSON text, as the model wrote it. */
  readonly arguments: string;
}

export interface Completion {
  /** The `messages` or `prompt` that this answers, as sent. */
  readonly prompt: string | unknown[];
  readonly text: string;
  /** What the model wrote in place of `text` if it declined. That is its own answer, and is scored like any other. */
  readonly refusal: string | null;
  /** What the server set apart as the model's thinking. */
  readonly reasoning: string;
  readonly toolCalls: ToolCall[];
  /** Such as `'stop'`, or `'length'` at the token limit, which is a completion too. */
  readonly finishReason: string;
  /** By the server's own count, or `null` if it gives none. Pieces of text are not tokens. */
  readonly tokens: number | null;
  readonly promptTokens: number | null;
  /** One for each of `tokens`, or `null`. SGLang's are scaled by the temperature. */
  readonly logprobs: number[] | null;
  /** Why `logprobs` is `null`. */
  readonly logprobsReason: string | null;
  /** One for each of `tokens`, or `null`. vLLM sends them under `return_token_ids`, and llama.cpp under `logprobs`. */
  readonly tokenIds: number[] | null;
  /** Why `tokenIds` is `null`. */
  readonly tokenIdsReason: string | null;
  /** One for each of `promptTokens`, or `null`. vLLM and SGLang send them with `tokenIds`. */
  readonly promptTokenIds: number[] | null;
}

/** The fields that we read of a streamed chunk, from either endpoint. */
interface Chunk {
  usage?: { completion_tokens?: unknown; prompt_tokens?: unknown } | null;
  /** llama.cpp's, which it sends even without `usage`. */
  timings?: { predicted_n?: unknown } | null;
  choices?: (Choice | null)[];
  /** vLLM's, in the first chunk of a chat. */
  prompt_token_ids?: unknown[];
  /** SGLang's, in the last chunk of a chat. */
  sglext?: { input_ids?: unknown[]; output_ids?: unknown[][] } | null;
}

interface Choice {
  text?: unknown;
  delta?: {
    content?: unknown;
    reasoning_content?: unknown;
    reasoning?: unknown;
    refusal?: unknown;
    tool_calls?: CallPiece[];
  } | null;
  finish_reason?: unknown;
  token_ids?: unknown[];
  prompt_token_ids?: unknown[];
  logprobs?: { content?: Sampled[]; refusal?: Sampled[]; token_logprobs?: unknown[] } | null;
}

type Sampled = { logprob?: unknown; id?: unknown } | null;

interface CallPiece {
  index?: number;
  id?: unknown;
  function?: { name?: unknown; arguments?: unknown };
}

/** Finish reasons with which the server, and not the model or the request's limits, ended the answer. */
const CUT_SHORT = ['abort', 'aborted', 'error', 'content_filter', 'insufficient_system_resource'];

const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');
const listOf = <Item>(value: Item[] | undefined): Item[] => (Array.isArray(value) ? value : []);
const isNumber = (value: unknown): value is number => typeof value === 'number';

/** Puts a completion together from its chunks. */
export class CompletionBuilder {
  private text = '';
  private reasoning = '';
  private refusal = '';
  private finishReason = '';
  private usage: Chunk['usage'];
  private timings: Chunk['timings'];
  private readonly calls = new Map<unknown, Record<keyof ToolCall, string>>();
  private readonly logprobs: number[] = [];
  private tokenIds: number[] = [];
  private promptTokenIds: number[] = [];

  /** Whether the server has sampled anything, though a parser of its own may still hold the text back. */
  hasBegun = false;

  constructor(private readonly prompt: Completion['prompt']) {}

  /** Returns the text, reasoning or refusal that the chunk adds. */
  add({ usage, timings, choices, prompt_token_ids, sglext }: Chunk): string {
    this.timings = timings ?? this.timings;
    this.usage = usage ?? this.usage;
    const [choice] = listOf(choices);
    const promptIds = prompt_token_ids ?? choice?.prompt_token_ids ?? sglext?.input_ids;
    if (promptIds) this.promptTokenIds = listOf(promptIds).filter(isNumber);
    if (sglext?.output_ids) this.tokenIds = listOf(sglext.output_ids[0]).filter(isNumber);
    if (!choice) return '';
    this.hasBegun = true;
    const { delta, logprobs } = choice;
    this.finishReason = textOf(choice.finish_reason) || this.finishReason;
    for (const piece of listOf(delta?.tool_calls)) this.addToCall(piece);

    const sampled = [...listOf(logprobs?.content), ...listOf(logprobs?.refusal)];
    for (const logprob of logprobs?.token_logprobs ? listOf(logprobs.token_logprobs) : sampled.map((t) => t?.logprob)) {
      if (isNumber(logprob)) this.logprobs.push(logprob);
    }
    for (const id of choice.token_ids ? listOf(choice.token_ids) : sampled.map((token) => token?.id)) {
      if (isNumber(id)) this.tokenIds.push(id);
    }

    const [reasoning, text] = [delta?.reasoning_content ?? delta?.reasoning, delta?.content ?? choice.text].map(textOf);
    this.reasoning += reasoning;
    this.text += text;
    this.refusal += textOf(delta?.refusal);
    return reasoning + text + textOf(delta?.refusal);
  }

  /** A part of an answer must never pass for a short one. */
  finish(): Completion {
    const { prompt, text, refusal, reasoning, finishReason, usage, timings } = this;
    if (finishReason === '') throw serverError('The stream ended before the answer did.');
    if (CUT_SHORT.includes(finishReason)) {
      throw serverError(`The server gave up on the answer, with the finish reason ${quote(finishReason)}.`);
    }
    const tokens = [usage?.completion_tokens, timings?.predicted_n].find(isNumber) ?? null;
    const promptTokens = isNumber(usage?.prompt_tokens) ? usage.prompt_tokens : null;
    const [logprobsReason, tokenIdsReason] = [this.logprobs, this.tokenIds].map((list) => whyNotWhole(list, tokens));
    return {
      prompt,
      text,
      refusal: refusal || null,
      reasoning,
      toolCalls: [...this.calls.values()],
      finishReason,
      tokens,
      promptTokens,
      logprobs: logprobsReason ? null : this.logprobs,
      logprobsReason,
      tokenIds: tokenIdsReason ? null : this.tokenIds,
      tokenIdsReason,
      promptTokenIds: whyNotWhole(this.promptTokenIds, promptTokens) ? null : this.promptTokenIds,
    };
  }

  private addToCall(piece: CallPiece | null): void {
    const key = piece?.index ?? piece?.id;
    const call = this.calls.get(key) ?? { id: '', name: '', arguments: '' };
    this.calls.set(key, call);
    call.id ||= textOf(piece?.id);
    call.name ||= textOf(piece?.function?.name);
    call.arguments += textOf(piece?.function?.arguments);
  }
}

/** A list with gaps is a sequence that the model never wrote, and a trainer could not tell. */
function whyNotWhole({ length }: readonly number[], tokens: number | null): string | null {
  if (length === 0) return 'The server sent none.';
  if (tokens === null || length === tokens) return null;
  return `The server sent ${length} for ${plural(tokens, 'token')}. Servers leave out tokens that add no text: llama.cpp those that end inside a character and, in a chat, the end token. For that one, send the \`prompt\` that its /apply-template makes of the messages.`;
}
