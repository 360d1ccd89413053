import { type ChatTemplate, noTemplate, renderChecked } from '../chat.js';
import type { TransformersParts } from './runtime.js';

const AS_SPELT = { skip_special_tokens: false, clean_up_tokenization_spaces: false };

export function tokenizerTemplate(tokenizer: TransformersParts['tokenizer']): ChatTemplate {
  if (!tokenizer.chat_template) throw noTemplate("This model's tokenizer");
  const settings = { tokenize: false, add_generation_prompt: true };
  return {
    render: (messages) => renderChecked(() => tokenizer.apply_chat_template?.([...messages], settings) as string),
    spell: (text) =>
      [...new Set(tokenizer.encode(text, { add_special_tokens: false }))].map((id) => tokenizer.decode([id], AS_SPELT)),
  };
}
