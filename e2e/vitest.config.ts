import { defineConfig } from 'vitest/config';

// No aliases here: these tests use the built packages, as users do.
export default defineConfig({
  test: {
    root: import.meta.dirname,
    include: ['*.test.ts'],
    // Packing rebuilds dist/, which the other files read.
    fileParallelism: false,
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
