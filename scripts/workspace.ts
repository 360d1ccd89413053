import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

export interface Manifest {
  name: string;
  exports: Record<string, string>;
  dependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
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
  return Object.values(readManifest(directory).exports).map((file) => basename(file, '.js'));
}
