export { llamaCppModel } from './backends/llama-cpp/model.js';
export type { LlamaCppContext } from './backends/llama-cpp/runtime.js';
