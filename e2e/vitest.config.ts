import { defineConfig } from 'vitest/config';

// No aliases here: these tests use the built packages, as users do.
export default defineConfig(({ mode }) => ({
  test: {
    root: import.meta.dirname,
    include: [mode === 'pretrained' ? '*.model.test.ts' : '*.test.ts'],
    // Packing rebuilds dist/, which the other files read.
    fileParallelism: false,
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
}));
