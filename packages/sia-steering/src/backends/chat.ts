// Puts a chat into a model's template, so that no message can spell a control token and forge a turn with it.
import { TheoremkitError } from '@theoremkit/core';
import { printable } from '@theoremkit/core/internal/text';
import type { Message } from '../prompt.js';

export interface ChatTemplate {
  /** The chat as text, up to where the answer starts. */
  render(messages: readonly Message[]): string | Promise<string>;
  /** How each token of `text` is spelt, control tokens included. */
  spell(text: string): readonly string[] | Promise<readonly string[]>;
}

// Vocabularies do not mark all their control tokens, but these are letters between signs, as in <|im_end|> or [INST].
const SIGN = '[!-/:-@[-`{-~]';
const CONTROL = new RegExp(String.raw`^${SIGN}.*\p{L}.*${SIGN}$`, 'u');
// Templates look for these in earlier answers, to leave the reasoning out.
const REASONING_TAGS = ['<think>', '</think>'];

/**
 * The templated chat, cut inside each control token that a message spells. Tokenized one by one, the pieces keep every
 * character of the message and none of those tokens. An ordinary chat is one piece.
 */
export async function chatPieces(messages: readonly Message[], template: ChatTemplate): Promise<string[]> {
  let cut = 'QcutZ';
  while (messages.some(({ content }) => content.includes(cut))) cut = `${cut.slice(0, -1)}xZ`;
  const marked: Message[] = [];
  for (const { role, content } of messages) {
    const spellings = new Set((await template.spell(content)).map((spelling) => spelling.trim()));
    if (role === 'assistant') for (const tag of REASONING_TAGS) spellings.delete(tag);
    const controls = [...spellings].filter(isControl);
    const cutUp = controls.reduce((text, token) => text.split(token).join(token[0] + cut + token.slice(1)), content);
    marked.push({ role, content: cutUp });
  }
  return (await template.render(marked)).split(cut);
}

export function isControl(spelling: string): boolean {
  return CONTROL.test(spelling);
}

export function noTemplate(owner: string, cause?: unknown): TheoremkitError {
  return new TheoremkitError(
    'INVALID_DATA',
    `${owner} has no chat template, so it can only continue plain text. Use an instruct model, or give the prompt as text.`,
    { cause },
  );
}

/** A template throws at a chat that its model was not trained on, such as one whose roles do not alternate. */
export function renderChecked(render: () => string): string {
  try {
    return render();
  } catch (cause) {
    const reason = printable(cause instanceof Error ? cause.message : String(cause));
    throw new TheoremkitError('INVALID_DATA', `The model's chat template refuses these messages: ${reason}`, { cause });
  }
}
