export type { NoisyGapResult, RobustFitResult } from './result.js';
export { noisyGapResultToHtml, robustFitResultToHtml } from './to-html.js';
export { noisyGapResultToText, robustFitResultToText } from './to-text.js';
