export { exclusionMapToSvg } from './exclusion-map.js';
export type { NashResult } from './result.js';
export { nashResultToHtml } from './to-html.js';
export { nashResultToText } from './to-text.js';
