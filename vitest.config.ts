import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const root = fileURLToPath(new URL('.', import.meta.url));

export default defineConfig({
  resolve: {
    // Tests run on the sources, so they need no build.
    alias: [
      { find: /^@theoremkit\/([^/]+)$/, replacement: `${root}packages/$1/src/index.ts` },
      { find: /^@theoremkit\/([^/]+)\/(.+)$/, replacement: `${root}packages/$1/src/$2.ts` },
      { find: /^test-support\//, replacement: `${root}test-support/` },
    ],
  },
  test: {
    include: ['packages/*/test/**/*.test.ts', 'scripts/test/*.test.ts'],
    setupFiles: ['test-support/setup.ts'],
    testTimeout: process.env.FC_RUNS ? 0 : 60_000,
    unstubGlobals: true,
    // The default leaves a core idle, which doubles the time on a machine with two.
    maxWorkers: '100%',
  },
});
