import { TheoremkitError } from '@theoremkit/core';
import type { OptionRule } from '@theoremkit/core/internal/options';
import { quote } from '@theoremkit/core/internal/text';

/** One turn of a chat. */
export interface Message {
  /** Usually `system`, `user` or `assistant`. */
  readonly role: string;
  readonly content: string;
}

/** Text to continue, or a chat to answer in the model's own template. */
export type Prompt = string | readonly Message[];

/** A prompt as rewards and results hold it. */
export interface PromptFields {
  /** The text that is continued, or a chat's last user message. */
  readonly prompt: string;
  /** The whole chat, if it is one. */
  readonly messages?: readonly Message[];
}

export const PROMPT_RULE: OptionRule = {
  expected: 'text or an array of messages',
  accepts: (value) => typeof value === 'string' || Array.isArray(value),
};

// Templates write the role out as it is, so it must not be able to hold a turn of its own.
const ROLE = /^[a-z_]+$/;

export function checkPrompt(prompt: Prompt): void {
  if (typeof prompt === 'string') return;
  if (!Array.isArray(prompt) || prompt.length === 0) {
    const found = Array.isArray(prompt) ? 'no messages' : quote(prompt);
    throw new TheoremkitError('INVALID_DATA', `A prompt must be text, or an array of { role, content }, got ${found}.`);
  }
  for (const [i, message] of prompt.entries()) {
    if (typeof message?.content !== 'string') {
      const found = quote(message?.content);
      throw new TheoremkitError('INVALID_DATA', `messages[${i}].content must be text, got ${found}.`);
    }
    if (typeof message.role !== 'string' || !ROLE.test(message.role)) {
      throw new TheoremkitError(
        'INVALID_DATA',
        `messages[${i}].role must be a word such as "system", "user" or "assistant", got ${quote(message.role)}.`,
      );
    }
  }
}

export function promptFields(prompt: Prompt): PromptFields {
  if (typeof prompt === 'string') return { prompt };
  return { prompt: prompt.findLast(({ role }) => role === 'user')?.content ?? '', messages: prompt };
}

/** Only the prompt's fields of a query or a result. */
export function pickPrompt({ prompt, messages }: PromptFields): PromptFields {
  return messages ? { prompt, messages } : { prompt };
}
