import fc from 'fast-check';

fc.configureGlobal({ ...fc.readConfigureGlobal(), endOnFailure: true });
// Stryker resets this only after a file has loaded, so the last mutant's hits would count against the next one's limit.
/** @type {any} */ (globalThis).__stryker__.hitCount = undefined;
