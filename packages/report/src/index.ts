export * from './fairness/index.js';
export * from './noisy/index.js';
export * from './rashomon/index.js';
export type { TreeResult } from './tree/result.js';
export { treeToDot } from './tree/to-dot.js';
export { treeResultToHtml } from './tree/to-html.js';
export { treeToSvg } from './tree/to-svg.js';
export { treeResultToText } from './tree/to-text.js';
export * from './tune/index.js';
