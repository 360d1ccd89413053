import { defineConfig } from 'tsup';
import { shared } from './scripts/tsup.package.js';
import { packageNames, publicEntries } from './scripts/workspace.js';

// The root package inlines every workspace, so that a git or tarball install needs no registry for them.
const entries = packageNames().flatMap((name) =>
  publicEntries(name).map(({ entry, path }) => [path, `packages/${name}/src/${entry}.ts`]),
);

export default defineConfig({ ...shared, entry: Object.fromEntries(entries) });
