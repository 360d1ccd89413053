export { auditResultToHtml } from './audit-to-html.js';
export { auditResultToText } from './audit-to-text.js';
export { fairFitResultToHtml } from './fit-to-html.js';
export { fairFitResultToText } from './fit-to-text.js';
export type { AuditResult, FairFitResult } from './result.js';
