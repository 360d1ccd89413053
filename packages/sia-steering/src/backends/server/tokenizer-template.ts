// vLLM and SGLang apply a chat template only on the way to token ids, so /detokenize turns those back into text.
import { type ServerOptions, TheoremkitError } from '@theoremkit/core';
import { rule } from '@theoremkit/core/internal/options';
import { type ChatTemplate, noTemplate } from '../chat.js';
import { isIntegers, isMissingRoute, request } from './request.js';

export function tokenizerTemplate(
  server: ServerOptions,
  model: string | undefined,
  signal: AbortSignal | undefined,
): ChatTemplate {
  const post = (path: string, body: object): Promise<Record<string, unknown>> =>
    request(server, path, { model, ...body }, signal).catch((cause) => {
      if (isMissingRoute(cause)) throw hiddenTemplate(cause);
      const lacksOne = /(provide a|no|missing) chat.template|chat.template is not set/i.test(cause?.message);
      throw lacksOne ? noTemplate("The server's model", cause) : cause;
    });

  async function tokenize(body: object): Promise<{ tokens: number[]; spellings: unknown }> {
    const { tokens, token_strs: spellings } = await post('tokenize', body);
    if (isIntegers(tokens)) return { tokens, spellings };
    throw hiddenTemplate();
  }

  return {
    async render(messages) {
      const { tokens } = await tokenize({ messages, add_generation_prompt: true });
      // /completions adds the start token again, if this tokenizer has one.
      const [full, bare] = await Promise.all(
        [true, false].map(async (add_special_tokens) => (await tokenize({ prompt: 'a', add_special_tokens })).tokens),
      );
      const isAddedAgain = full[0] !== bare[0] && full[0] === tokens[0];
      const reply = await post('detokenize', {
        tokens: tokens.slice(Number(isAddedAgain)),
        skip_special_tokens: false,
      });
      const text = reply.prompt ?? reply.text;
      if (typeof text === 'string') return text;
      throw hiddenTemplate();
    },
    async spell(prompt) {
      if (prompt === '') return [];
      const { tokens, spellings } = await tokenize({ prompt, add_special_tokens: false, return_token_strs: true });
      if (rule.texts.accepts(spellings)) return spellings as string[];
      const lists = [...new Set(tokens)].map((token) => [token]);
      const { text } = await post('detokenize', { tokens: lists, skip_special_tokens: false });
      if (rule.texts.accepts(text)) return text as string[];
      throw hiddenTemplate();
    },
  };
}

function hiddenTemplate(cause?: unknown): TheoremkitError {
  return new TheoremkitError(
    'SERVER_ERROR',
    "The server does not give out its model's chat template: that takes llama.cpp's /apply-template, or /tokenize and /detokenize as in vLLM and SGLang. Give the prompt as text, with the template applied.",
    { cause },
  );
}
