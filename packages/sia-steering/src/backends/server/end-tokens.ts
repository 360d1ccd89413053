// An OpenAI-style API does not say which tokens end a response, so they are known by their spelling.

const END_TOKENS = new Set([
  '<|endoftext|>',
  '<|im_end|>',
  '</s>',
  // Llama 3 and 4
  '<|end_of_text|>',
  '<|eot_id|>',
  '<|eom_id|>',
  '<|eot|>',
  '<|eom|>',
  // Gemma
  '<eos>',
  '<end_of_turn>',
  '<turn|>',
  // DeepSeek
  '<｜end▁of▁sentence｜>',
  '<|EOT|>',
  // gpt-oss
  '<|return|>',
  '<|call|>',
  // Kimi
  '[EOS]',
  '[EOT]',
]);

/** Whether `token` ends a response, when it follows `text`. `turnEnd` is how a chat's template closes an answer. */
export function isUsualEnd(token: string, text: string, turnEnd?: string): boolean {
  // This ends Phi's turn. In gpt-oss's format it only closes a message, such as the reasoning before the answer.
  if (token === '<|end|>') return !text.includes('<|message|>');
  return token === turnEnd || END_TOKENS.has(token);
}
