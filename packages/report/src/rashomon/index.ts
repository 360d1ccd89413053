export type { ListedTree, RashomonResult, VoteSummary } from './result.js';
export { rashomonResultToHtml } from './to-html.js';
export { rashomonResultToText } from './to-text.js';
