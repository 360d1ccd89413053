import { TheoremkitError } from '@theoremkit/core';
import { type ChatTemplate, noTemplate, renderChecked } from '../chat.js';
import type { JinjaTemplate, LlamaCppContext } from './runtime.js';

/** The template in a GGUF file. node-llama-cpp's own chat wrappers may use another, so they are passed over. */
export function ggufTemplate(model: LlamaCppContext['model'], Template: JinjaTemplate | undefined): ChatTemplate {
  const source = model.fileInfo?.metadata.tokenizer?.chat_template;
  if (!source) throw noTemplate('This model');
  if (!Template) {
    throw new TheoremkitError(
      'INVALID_OPTION',
      "For a chat, give llamaCppModel the `Template` of '@huggingface/jinja', which node-llama-cpp installs.",
    );
  }
  const spelling = (token: number | null | undefined): string =>
    typeof token === 'number' ? model.detokenize([token], true) : '';
  const settings = {
    add_generation_prompt: true,
    bos_token: spelling(model.tokens.bos),
    eos_token: spelling(model.tokens.eos),
  };
  return {
    render: (messages) => renderChecked(() => new Template(source).render({ ...settings, messages })),
    spell: (text) => [...new Set(model.tokenize(text, true))].map(spelling),
  };
}
