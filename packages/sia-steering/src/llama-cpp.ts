export { type LlamaCppOptions, llamaCppModel } from './backends/llama-cpp/model.js';
export type { JinjaTemplate, LlamaCppContext, LlamaCppSequence } from './backends/llama-cpp/runtime.js';
