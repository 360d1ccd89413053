// llama.cpp's chat route drops the tokens that add no text, the end token among them, and never gives the prompt's ids.
// So the server is asked to apply its template and to tokenize, and the rollouts continue those ids.
import type { ServerOptions } from '@theoremkit/core';
import { postJson } from '@theoremkit/core/internal/http';
import { isRecord } from '@theoremkit/core/internal/options';
import type { Json } from '../http/body.js';
import { brokenReply } from './request.js';

/** What only the chat route can honour. */
const NEED_CHAT_ROUTE = ['tools', 'functions', 'response_format', 'reasoning_format'];

/** The field of `body`, if any, that keeps it from going by token ids. */
export function obstacleIn(body: Json): string | undefined {
  const hasMedia = (message: unknown): boolean => {
    const { content } = Object(message);
    return Array.isArray(content) && content.some((part) => part?.type !== 'text');
  };
  if (!Array.isArray(body.messages)) return undefined;
  if (body.messages.some(hasMedia)) return 'messages';
  const asksNothing = (value: unknown): boolean =>
    value === undefined || Object(value).length === 0 || Object(value).type === 'text';
  return NEED_CHAT_ROUTE.find((name) => !asksNothing(body[name]));
}

export async function askLlama(root: ServerOptions, path: string, body: Json, signal: AbortSignal): Promise<Json> {
  const response = await postJson(root, path, body, signal);
  const text = await response.text();
  try {
    const reply: unknown = JSON.parse(text);
    if (isRecord(reply)) return reply;
  } catch {
    // Refused below.
  }
  throw brokenReply(`The upstream's answer to /${path} is not a JSON object.`);
}

/** The ids that the server itself would make of the messages or the prompt. */
export async function promptIdsOf(root: ServerOptions, body: Json, signal: AbortSignal): Promise<number[]> {
  const { prompt } = body.messages ? await askLlama(root, 'apply-template', body, signal) : body;
  if (Array.isArray(prompt)) return prompt;
  const { tokens } = await askLlama(
    root,
    'tokenize',
    { model: body.model, content: prompt, add_special: true },
    signal,
  );
  if (Array.isArray(tokens)) return tokens;
  throw brokenReply("The upstream's /tokenize gave no token ids.");
}
