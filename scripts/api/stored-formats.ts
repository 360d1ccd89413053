import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageNames } from '../workspace.js';
import { describeFields } from './fields.js';

/** Each format that the source defines, with its newest version and, if it is among `saved`, its fields. */
export function describeStoredFormats(saved: readonly Record<string, unknown>[]): string {
  const source = packageNames()
    .map((name) => join('packages', name, 'src'))
    .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file)))
    .filter((file) => file.endsWith('.ts'))
    .map((file) => readFileSync(file, 'utf8'))
    .join('\n');

  const formats = new Set(source.match(/(?<=')theoremkit\/[\w-]+(?=')/g));
  return [...formats]
    .toSorted()
    .map((format) => {
      const version = new RegExp(`format: '${format}',\\s+version: (\\d+)`).exec(source)?.[1];
      if (!version) throw new Error(`The source has no { format: '${format}', version: N }.`);
      const fields = describeFields(saved.filter((stored) => stored.format === format));
      return [`${format}, version ${version}`, ...fields].join('\n  ');
    })
    .join('\n\n');
}
