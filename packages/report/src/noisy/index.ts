export type { NoisyGapResult, RobustFitResult } from './result.js';
export { noisyGapToHtml, robustFitToHtml } from './to-html.js';
export { noisyGapToText, robustFitToText } from './to-text.js';
