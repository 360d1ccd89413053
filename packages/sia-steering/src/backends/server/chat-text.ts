// A chat as the text that a /completions route continues.
import type { ServerOptions } from '@theoremkit/core';
import type { Message } from '../../prompt.js';
import { type ChatTemplate, chatPieces, isControl } from '../chat.js';
import { llamaTemplate } from './llama-template.js';
import { isMissingRoute, nativeApi } from './request.js';
import { tokenizerTemplate } from './tokenizer-template.js';

// The server tokenizes the text itself, so only a character inside a control token's spelling keeps it from being one.
const ZERO_WIDTH_SPACE = '\u200b';
const ANSWER = 'QanswerZ';
const LONGEST_END = 80;

export interface ChatText {
  readonly text: string;
  /** The control token with which the template closes an answer, if it has one. */
  readonly turnEnd: string | undefined;
}

export function chatTexts(
  options: ServerOptions,
  model: string | undefined,
): (messages: readonly Message[], signal?: AbortSignal) => Promise<ChatText> {
  const server = nativeApi(options);
  let known: Pick<ChatText, 'turnEnd'> | undefined;
  return async (messages, signal) => {
    const template = await llamaTemplate(server, model, signal).catch((error) => {
      if (isMissingRoute(error)) return tokenizerTemplate(server, model, signal);
      throw error;
    });
    const text = (await chatPieces(messages, template)).join(ZERO_WIDTH_SPACE);
    known ??= { turnEnd: await turnEndOf(template) };
    return { text, ...known };
  };
}

async function turnEndOf(template: ChatTemplate): Promise<string | undefined> {
  const question = { role: 'user', content: 'Hi' };
  const text = await template.render([question, { role: 'assistant', content: ANSWER }, question]);
  const after = text.split(ANSWER)[1]?.trimStart().slice(0, LONGEST_END) ?? '';
  const first = (await template.spell(after)).find((spelling) => spelling.trim() !== '')?.trim();
  return first !== undefined && isControl(first) ? first : undefined;
}
