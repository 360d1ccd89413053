// One rollout on llama.cpp, asked so that its stream shows the bytes of every token. The server would withhold those of
// a character that the token limit cuts, and of whatever may start a `stop` text. So we apply both, and then hang up.
import type { RolloutContext } from '@theoremkit/apr-spw';
import { openAIRollout } from '@theoremkit/apr-spw/openai';
import type { Json } from '../http/body.js';
import type { Streamed } from './llama-tokens.js';
import type { Tally } from './meter.js';
import type { Answer } from './sampler.js';
import type { Upstream } from './upstream.js';

export interface LlamaAnswer extends Answer {
  /** How many tokens it has. `streamed` may go beyond them, to the end of a character. */
  readonly count: number;
  readonly streamed: readonly Streamed[];
}

/** Tokens beyond the limit, in which to finish a character. */
const SLACK = 32;
/** It accepts anything. The server's own parser fails an answer with bytes that are no UTF-8, even outside a chat. */
const NO_PARSER = JSON.stringify({ parsers: [{ type: 'epsilon' }], rules: {}, root: 0 });
const HANG_UP = Symbol('The answer is complete.');

export async function streamLlama(
  upstream: Upstream,
  { stop = [], n_predict, max_completion_tokens, max_tokens, ...sampling }: Json,
  tally: Tally,
  context: RolloutContext,
): Promise<LlamaAnswer> {
  const given = Number(n_predict ?? max_completion_tokens ?? max_tokens);
  const limit = given > 0 ? given : Infinity;
  const stops = [stop].flat() as string[];
  const longestStop = Math.max(0, ...stops.map(({ length }) => length));
  const streamed: Streamed[] = [];
  let [text, tail, count] = ['', '', 0];
  let finishReason = 'length';
  let model: unknown;

  const onChunk = (chunk: Json): void => {
    tally.read(chunk);
    model ??= chunk.model;
    const choice = Object(Object(chunk.choices)[0]);
    const token = choice.logprobs?.content?.[0];
    const position = tally.completionTokens ?? tally.chunks;
    if (token) streamed.push({ token, position });
    count = Math.min(position, limit);
    // Not at the limit itself, as that token may be the end token, which only the next chunk tells.
    if (position > limit) throw HANG_UP;
    const piece = String(choice.text ?? '');
    text += piece;
    tail = tail.slice(Math.max(0, tail.length - longestStop)) + piece;
    const starts = stops.map((mark) => tail.indexOf(mark)).filter((start) => start >= 0);
    if (starts.length === 0) return;
    text = text.slice(0, text.length - tail.length + Math.min(...starts));
    finishReason = 'stop';
    throw HANG_UP;
  };

  const body = {
    ...sampling,
    ...(limit < Infinity && { max_tokens: limit + SLACK }),
    timings_per_token: true,
    chat_parser: NO_PARSER,
  };
  try {
    ({ finishReason } = await openAIRollout({ ...upstream.server, body, onChunk })(context));
    tally.isFinished = true;
  } catch (error) {
    if (error !== HANG_UP) throw error;
  }
  const content = streamed.filter(({ position }) => position <= count).map(({ token }) => token);
  return { text, finishReason, model, rawLogprobs: { content }, count, streamed };
}
