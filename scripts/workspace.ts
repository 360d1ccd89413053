import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const SCOPE = '@theoremkit/';
/** The packages that need not run in a browser. */
export const NODE_ONLY: readonly string[] = ['cli', 'serve'];

export interface Manifest {
  name: string;
  version: string;
  exports: Record<string, string>;
  dependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
  peerDependenciesMeta?: Record<string, { optional?: boolean }>;
  [field: string]: unknown;
}

export function readManifest(directory: string): Manifest {
  return JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));
}

/** The folder names under `packages/`, which are also the names after `@theoremkit/`. */
export function packageNames(root = '.'): string[] {
  return readdirSync(join(root, 'packages'), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => entry.name);
}

/** A package's entry points, by name: the export `./dist/NAME.js` is built from `src/NAME.ts`. */
export function entryNames(directory: string): string[] {
  return Object.values(readManifest(directory).exports)
    .filter((file) => file.endsWith('.js'))
    .map((file) => file.slice('./dist/'.length, -'.js'.length));
}

/** The entry points that users may import. `path` is what follows `@theoremkit/` or `theoremkit/`. */
export function publicEntries(name: string, root = '.'): { entry: string; path: string }[] {
  return entryNames(join(root, 'packages', name))
    .filter((entry) => !entry.startsWith('internal/'))
    .map((entry) => ({ entry, path: entry === 'index' ? name : `${name}/${entry}` }));
}

/** The packages that implement a paper. */
export function libraryNames(root = '.'): string[] {
  return packageNames(root).filter((name) => !['core', 'io', 'report', ...NODE_ONLY].includes(name));
}
