import { defineConfig } from 'tsup';
import { shared } from './scripts/tsup.package.js';
import { entryNames, packageNames } from './scripts/workspace.js';

// The root package inlines every workspace, so that a git or tarball install needs no registry for them.
const entries = packageNames().flatMap((name) =>
  entryNames(`packages/${name}`)
    .filter((entry) => entry !== 'internal')
    .map((entry) => [entry === 'index' ? name : `${name}/${entry}`, `packages/${name}/src/${entry}.ts`]),
);

export default defineConfig({ ...shared, entry: Object.fromEntries(entries) });
