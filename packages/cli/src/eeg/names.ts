// What a recording's path says about it: by BIDS's rules, or by the user's pattern.

import { resolve, sep } from 'node:path';
import { TheoremkitError } from '@theoremkit/core';
import { quote } from '@theoremkit/core/internal/text';

/** From a path without its extension to pairs such as `sub` and `01`. */
export type NameReader = (path: string) => Map<string, string>;

const ABBREVIATED = new Map([
  ['subject', 'sub'],
  ['session', 'ses'],
]);

export function readBidsName(path: string): Map<string, string> {
  const parts = resolve(path).split(sep);
  const folders = parts.slice(-4, -1).filter((folder) => /^(sub|ses)-[^_]+$/i.test(folder));
  const pairs = [...folders, ...parts[parts.length - 1].split('_')].map((part) =>
    /^([a-z]+)-([\p{L}\p{N}+.-]+)/iu.exec(part),
  );
  return new Map(pairs.flatMap((pair): [string, string][] => (pair ? [[pair[1].toLowerCase(), pair[2]]] : [])));
}

/** A pattern such as `{task}/{subject}_*` is matched with the end of the path. */
export function patternReader(pattern: string): NameReader {
  const keys: string[] = [];
  const source = pattern.replace(/\{(\w+)\}|[*.+?^${}()|[\]\\]/g, (token, field: string | undefined) => {
    if (field === undefined) return token === '*' ? '[^/]*' : `\\${token}`;
    keys.push(ABBREVIATED.get(field.toLowerCase()) ?? field.toLowerCase());
    return '([^/]+?)';
  });
  if (!keys.includes('sub') || new Set(keys).size < keys.length) {
    throw new TheoremkitError(
      'INVALID_OPTION',
      `\`names\` must have {subject}, and no field twice, as in '{subject}_{task}'. Got ${quote(pattern)}.`,
    );
  }
  const expression = new RegExp(`/${source}$`, 'i');
  return (path) => {
    const values = expression.exec(resolve(path).replaceAll(sep, '/'))?.slice(1) ?? [];
    return new Map(values.map((value, i) => [keys[i], value]));
  };
}
