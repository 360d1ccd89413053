export type { Completion, ToolCall } from './openai/completion.js';
export type { OpenAIRolloutOptions } from './openai/options.js';
export { openAIRollout } from './openai/rollout.js';
