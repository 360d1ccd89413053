export { type RacingRun, racingRunsToSvg } from './racing-runs.js';
export type { RolloutsResult } from './result.js';
export { rolloutsResultToHtml } from './to-html.js';
export { rolloutsResultToText } from './to-text.js';
