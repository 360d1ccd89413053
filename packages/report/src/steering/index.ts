export { steeringResultToHtml } from './to-html.js';
