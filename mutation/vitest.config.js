import { defineConfig } from 'vitest/config';
import base from '../vitest.config.js';

export default defineConfig({
  resolve: base.resolve,
  test: {
    include: [`packages/${process.env.MUTATION_LIBRARY}/test/**/*.test.ts`],
    setupFiles: ['test-support/setup.ts', 'mutation/test-setup.js'],
    isolate: process.env.MUTATION_ISOLATE === 'true',
    testTimeout: 0,
    hookTimeout: 0,
    unstubGlobals: true,
    reporters: [{}],
  },
});
