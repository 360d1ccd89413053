export type { ThreadContext } from './threads/thread.js';
export { type ThreadOptions, trainInThreads } from './threads/train-in-threads.js';
