export type { RequestRecord, ServeOptions } from './options.js';
export { type RunningServer, serve } from './serve.js';
