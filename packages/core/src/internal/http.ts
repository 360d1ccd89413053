// Requests to model servers.

export { isBusyStatus, ServerBusy, withRetries } from '../http/retry.js';
export { UNTIMED_DISPATCHER } from '../http/timeout.js';
export { getJson, postJson, postJsonOnce, SERVER_RULES } from '../http.js';
