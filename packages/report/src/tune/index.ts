export type { TuneResult } from './result.js';
export { tuneResultToHtml } from './to-html.js';
export { tuneResultToText } from './to-text.js';
