import { type ServerOptions, TheoremkitError } from '@theoremkit/core';
import { type ChatTemplate, noTemplate } from '../chat.js';
import { dig, request } from './request.js';

// For a model without a template the server reports a ChatML one of its own, which this much of its source identifies.
const STAND_IN = "{%- for message in messages -%}\n  {{- '<|im_start|>' + message.role + '\n' + message.content";

/** The template of the model in llama.cpp's server, through its own API. `model` chooses one of a router's. */
export async function llamaTemplate(
  server: ServerOptions,
  model: string | undefined,
  signal: AbortSignal | undefined,
): Promise<ChatTemplate> {
  const url = new URL(server.baseURL);
  if (model !== undefined) url.searchParams.set('model', model);
  const { chat_template: source } = await request({ ...server, baseURL: url.href }, 'props', undefined, signal);
  if (typeof source === 'string' && source.startsWith(STAND_IN)) throw noTemplate("The server's model");
  return {
    async render(messages) {
      const { prompt } = await request(server, 'apply-template', { model, messages }, signal);
      if (typeof prompt === 'string') return prompt;
      throw new TheoremkitError('SERVER_ERROR', "This is not llama.cpp's server: /apply-template gave no prompt.");
    },
    async spell(content) {
      const { tokens } = await request(server, 'tokenize', { model, content, with_pieces: true }, signal);
      if (!Array.isArray(tokens)) throw new TheoremkitError('SERVER_ERROR', "The server's /tokenize gave no tokens.");
      return tokens.map((token) => dig(token, 'piece')).filter((piece) => typeof piece === 'string');
    },
  };
}
