import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { isIPv4 } from 'node:net';
import { ApiError } from './api-error.js';

export function isLoopback(host: string): boolean {
  return ['localhost', '::1', '[::1]'].includes(host.toLowerCase()) || (isIPv4(host) && host.startsWith('127.'));
}

/** Digests have one length, so comparing them shows nothing of the key's. */
const digestOf = (text: string): Buffer => createHash('sha256').update(text).digest();

/** Gives a check that throws for a request from a web page, or without the key. */
export function doorkeeper(apiKey: string | undefined): (headers: IncomingHttpHeaders) => void {
  const expected = apiKey === undefined ? undefined : digestOf(apiKey);
  return ({ origin, host = '', authorization = '', 'sec-fetch-site': site = 'none' }) => {
    // Browsers add these, and a page cannot remove them. "none" is an address that the user typed.
    if (origin !== undefined || site !== 'none') {
      throw new ApiError(403, 'web_page', 'Web pages may not use this server. Call it from a program.');
    }
    if (expected) {
      const given = /^Bearer +(\S+)$/i.exec(authorization)?.[1] ?? '';
      if (timingSafeEqual(digestOf(given), expected)) return;
      throw new ApiError(401, 'invalid_api_key', 'Send the key of this server as "Authorization: Bearer KEY".');
    }
    // DNS rebinding: a page can point its own name at this machine, but must then send that name.
    if (!isLoopback(host.replace(/:\d+$/, ''))) {
      const message = 'The Host header must be localhost or a loopback address. Other names need --api-key.';
      throw new ApiError(403, 'foreign_host', message);
    }
  };
}
