import { quote } from '@theoremkit/core/internal';
import { serverError } from './events.js';

export interface ToolCall {
  readonly id: string;
  readonly name: string;
  /** JSON text, as the model wrote it. */
  readonly arguments: string;
}

export interface Completion {
  readonly text: string;
  /** What the server set apart as the model's thinking. */
  readonly reasoning: string;
  readonly toolCalls: ToolCall[];
  /** Such as `'stop'`, or `'length'` at the token limit, which is a completion too. */
  readonly finishReason: string;
  /** By the server's own count, or `null` if it gives none. Pieces of text are not tokens. */
  readonly tokens: number | null;
  readonly promptTokens: number | null;
  /** Of each sampled token, if the request asked for `logprobs`. */
  readonly logprobs: number[] | null;
  /** If the server gives them: vLLM does under `return_token_ids`, and llama.cpp under `logprobs`. */
  readonly tokenIds: number[] | null;
}

/** The fields that we read of a streamed chunk, from either endpoint. */
interface Chunk {
  usage?: { completion_tokens?: unknown; prompt_tokens?: unknown } | null;
  choices?: (Choice | null)[];
}

interface Choice {
  text?: unknown;
  delta?: { content?: unknown; reasoning_content?: unknown; reasoning?: unknown; tool_calls?: CallPiece[] } | null;
  finish_reason?: unknown;
  token_ids?: unknown[];
  logprobs?: { content?: ({ logprob?: unknown; id?: unknown } | null)[]; token_logprobs?: unknown[] } | null;
}

interface CallPiece {
  index?: number;
  id?: unknown;
  function?: { name?: unknown; arguments?: unknown };
}

const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');
const listOf = <Item>(value: Item[] | undefined): Item[] => (Array.isArray(value) ? value : []);
const isNumber = (value: unknown): value is number => typeof value === 'number';

/** Puts a completion together from its chunks. */
export class CompletionBuilder {
  private text = '';
  private reasoning = '';
  private finishReason = '';
  private usage: Chunk['usage'];
  private readonly calls = new Map<unknown, Record<keyof ToolCall, string>>();
  private readonly logprobs: number[] = [];
  private readonly tokenIds: number[] = [];

  /** Returns the text or reasoning that the chunk adds. */
  add({ usage, choices }: Chunk): string {
    this.usage = usage ?? this.usage;
    const [choice] = listOf(choices);
    if (!choice) return '';
    const { delta, logprobs } = choice;
    this.finishReason = textOf(choice.finish_reason) || this.finishReason;
    for (const piece of listOf(delta?.tool_calls)) this.addToCall(piece);

    const sampled = listOf(logprobs?.content);
    for (const logprob of logprobs?.token_logprobs ? listOf(logprobs.token_logprobs) : sampled.map((t) => t?.logprob)) {
      if (isNumber(logprob)) this.logprobs.push(logprob);
    }
    for (const id of choice.token_ids ? listOf(choice.token_ids) : sampled.map((token) => token?.id)) {
      if (isNumber(id)) this.tokenIds.push(id);
    }

    const [reasoning, text] = [delta?.reasoning_content ?? delta?.reasoning, delta?.content ?? choice.text].map(textOf);
    this.reasoning += reasoning;
    this.text += text;
    return reasoning + text;
  }

  /** A part of an answer must never pass for a short one. */
  finish(): Completion {
    const { text, reasoning, finishReason, usage, logprobs, tokenIds } = this;
    if (finishReason === '') throw serverError('The stream ended before the answer did.');
    if (finishReason === 'abort' || finishReason === 'error') {
      throw serverError(`The server gave up on the answer, with the finish reason ${quote(finishReason)}.`);
    }
    return {
      text,
      reasoning,
      toolCalls: [...this.calls.values()],
      finishReason,
      tokens: isNumber(usage?.completion_tokens) ? usage.completion_tokens : null,
      promptTokens: isNumber(usage?.prompt_tokens) ? usage.prompt_tokens : null,
      logprobs: logprobs.length > 0 ? logprobs : null,
      tokenIds: tokenIds.length > 0 ? tokenIds : null,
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
