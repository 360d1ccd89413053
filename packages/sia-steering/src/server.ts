export { type CompletionsOptions, completionsModel } from './backends/server/completions.js';
export { type ServerModel, type ServerModelOptions, serverModel } from './backends/server/discover.js';
export { type LlamaServerOptions, llamaServerModel } from './backends/server/llama-server.js';
