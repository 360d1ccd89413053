export { type CompletionsOptions, completionsModel } from './backends/server/completions.js';
export { llamaServerModel } from './backends/server/llama-server.js';
