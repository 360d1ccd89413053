import { scratchFolder } from 'test/support/scratch.js';
import { expect, test } from 'vitest';
import { importProblems } from '../import-rules.js';

function problemsOf(files) {
  const dependencies = { '@theoremkit/core': '1', '@theoremkit/io': '1', listed: '1', drifted: '2' };
  const peerDependencies = { optional: '1' };
  return importProblems(
    scratchFolder({
      'package.json': JSON.stringify({ dependencies: { listed: '1', drifted: '1' }, peerDependencies }),
      'packages/trees/package.json': JSON.stringify({ dependencies, peerDependencies }),
      'packages/trees/src/index.ts': "export * from './fit.js';",
      ...Object.fromEntries(Object.entries(files).map(([name, text]) => [`packages/trees/src/${name}`, text])),
    }),
  );
}

test('a library may use core and its dependencies, and Node and optional packages in a subpath', () => {
  const files = {
    'fit.ts': "import '@theoremkit/core/internal'; import 'listed/part';",
    'threads.ts': "import 'node:fs'; import 'optional';",
  };
  expect(problemsOf(files)).toEqual([]);
});

test.each([
  ["import type { A } from '@theoremkit/io';", 'not in a lower layer'],
  ["await import('@theoremkit/report');", 'not in a lower layer'],
  ["import '../../io/src/index.js';", 'outside its package'],
  ["import 'node:fs';", 'must run in a browser'],
  ["import 'optional';", 'without optional packages'],
  ["import 'unlisted';", 'does not list'],
  ["import 'drifted';", 'root package.json'],
])('%s is caught', (source, problem) => {
  expect(problemsOf({ 'fit.ts': source })).toEqual([expect.stringContaining(problem)]);
});

test('the server may use Node and the libraries, but not the command', () => {
  const dependencies = { '@theoremkit/apr-spw': '1', '@theoremkit/cli': '1' };
  const root = scratchFolder({
    'package.json': '{}',
    'packages/serve/package.json': JSON.stringify({ dependencies }),
    'packages/serve/src/index.ts': "import 'node:http'; import '@theoremkit/apr-spw'; import '@theoremkit/cli';",
  });
  expect(importProblems(root)).toEqual([expect.stringContaining('@theoremkit/cli, which is not in a lower layer')]);
});
