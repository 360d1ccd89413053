import type { Settings } from '../options.js';

/** Shorter text is no secret, and replacing it would garble messages. */
const SHORTEST_SECRET = 6;

/** Takes the server's keys, and the addresses behind it, out of a message for a client. */
export function redactor({ upstream, upstreamKey, judge, reward }: Settings): (message: string) => string {
  const places = Object.entries({ judge, reward, upstream }).flatMap(([name, address]) =>
    typeof address === 'string' ? [{ name, url: new URL(address) }] : [],
  );
  const inQueries = places.flatMap(({ url }) => [...url.searchParams.values()]);
  const keys = [upstreamKey ?? '', ...inQueries, ...inQueries.map(encodeURIComponent)];
  const replacements = [
    ...places.map(({ name, url }) => [url.origin + url.pathname.replace(/\/+$/, ''), `<${name}>`]),
    ...places.map(({ name, url }) => [url.origin, `<${name}>`]),
    ...keys.filter(({ length }) => length >= SHORTEST_SECRET).map((key) => [key, '<key>']),
  ].sort(([a], [b]) => b.length - a.length);
  return (message) => replacements.reduce((text, [secret, mark]) => text.replaceAll(secret, mark), message);
}
