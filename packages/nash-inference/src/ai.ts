export { type LlmJudgeOptions, llmJudge } from './ai/llm-judge.js';
export { type BestOfNashMiddlewareOptions, bestOfNashMiddleware } from './ai/middleware.js';
