export { trainingResultToHtml } from './to-html.js';
export { trainingResultToText } from './to-text.js';
