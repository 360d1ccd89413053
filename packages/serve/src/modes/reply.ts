import { randomUUID } from 'node:crypto';
import type { Json } from '../http/body.js';
import type { Exchange } from '../http/exchange.js';
import type { Settings } from '../options.js';
import { Meter } from '../upstream/meter.js';
import type { Answer } from '../upstream/sampler.js';
import type { Upstream } from '../upstream/upstream.js';
import type { ModeRequest } from './request.js';

/** What a mode works with. */
export interface ModeContext {
  readonly settings: Settings;
  readonly upstream: Upstream;
  readonly signal: AbortSignal;
  readonly reply: Reply;
}

/** Writes choices in OpenAI's form, whole or as a stream, for either route. */
export class Reply {
  readonly meter: Meter = new Meter();
  readonly #head: Json;
  readonly #choices: Json[] = [];
  #count = 0;
  #hasStarted = false;

  constructor(
    private readonly exchange: Exchange,
    private readonly request: ModeRequest,
  ) {
    const { isChat, stream, body } = request;
    this.#head = {
      id: `${isChat ? 'chatcmpl' : 'cmpl'}-${randomUUID()}`,
      object: isChat ? `chat.completion${stream ? '.chunk' : ''}` : 'text_completion',
      created: Math.floor(Date.now() / 1000),
      model: body.model ?? '',
    };
  }

  nameModel(name: unknown): void {
    if (typeof name === 'string') this.#head.model = name;
  }

  /** For text that came from a failure upstream, and goes out in a reply that is no error. */
  redact(message: string): string {
    return this.exchange.redact(message);
  }

  /** Adds a choice with fields of ours. In a stream, `text` is what `write` has not yet sent. */
  async add(answer: Answer, ours: Json = {}): Promise<void> {
    this.nameModel(answer.model);
    const { isChat, stream } = this.request;
    const end = { logprobs: this.#logprobsOf(answer), finish_reason: answer.finishReason };
    if (stream) {
      await this.#start(ours);
      const content = isChat ? { delta: messageOf(answer, true) } : { text: answer.text };
      await this.#chunk([{ index: this.#count, ...content, ...end, ...(isChat ? {} : ours) }]);
    } else {
      const content = isChat ? { message: { role: 'assistant', ...messageOf(answer, false) } } : { text: answer.text };
      this.#choices.push({ index: this.#count, ...content, ...end, ...ours });
    }
    this.#count++;
    this.#hasStarted = false;
  }

  /** Streams a piece of the next choice. */
  async write(text: string): Promise<void> {
    await this.#start({});
    await this.#chunk([this.#piece(this.#count, text)]);
  }

  /** Streams our field. It rides on an empty piece of the last choice, since many clients read `choices[0]` unchecked. */
  note(summary: Json): Promise<void> {
    return this.#chunk(this.#count > 0 ? [this.#piece(this.#count - 1, '')] : [], { [this.request.mode]: summary });
  }

  async end(summary: Json): Promise<void> {
    const { mode, stream, includeUsage } = this.request;
    const usage = this.meter.usage();
    if (!stream) {
      return this.exchange.send(200, JSON.stringify({ ...this.#head, choices: this.#choices, usage, [mode]: summary }));
    }
    await this.note(summary);
    if (includeUsage) await this.#chunk([], { usage });
    this.exchange.end('data: [DONE]\n\n');
  }

  /** The SDKs' stream helpers keep unknown fields only from a choice's first chunk, and count its `logprobs` twice. */
  async #start(ours: Json): Promise<void> {
    if (this.#hasStarted || !this.request.isChat) return;
    this.#hasStarted = true;
    await this.#chunk([{ ...this.#piece(this.#count, ''), delta: { role: 'assistant' }, ...ours }]);
  }

  #piece(index: number, text: string): Json {
    const content = this.request.isChat ? { delta: text ? { content: text } : {} } : { text };
    return { index, ...content, logprobs: null, finish_reason: null };
  }

  #chunk(choices: Json[], more?: Json): Promise<void> {
    return this.exchange.write(`data: ${JSON.stringify({ ...this.#head, choices, ...more })}\n\n`);
  }

  /** The standard field, only as far as the client asked for it, since we may have asked the upstream for more. */
  #logprobsOf({ rawLogprobs }: Answer): Json | null {
    const { isChat, body } = this.request;
    if (!rawLogprobs || body.logprobs === undefined || body.logprobs === false) return null;
    if (!isChat) return rawLogprobs;
    const listed = (body.top_logprobs as number | undefined) ?? 0;
    const content = rawLogprobs.content?.map((entry) => ({
      ...entry,
      top_logprobs: entry.top_logprobs?.slice(0, listed) ?? [],
    }));
    return { content: content ?? null, refusal: rawLogprobs.refusal ?? null };
  }
}

function messageOf({ text, refusal = null, reasoning, toolCalls = [] }: Answer, isDelta: boolean): Json {
  const calls = toolCalls.map(({ id, ...call }, index) => ({
    ...(isDelta && { index }),
    id,
    type: 'function',
    function: call,
  }));
  return {
    content: text === '' && (refusal !== null || calls.length > 0) ? null : text,
    refusal,
    ...(reasoning && { reasoning_content: reasoning }),
    ...(calls.length > 0 && { tool_calls: calls }),
  };
}
