import { defineConfig } from 'tsup';

// Compiled ahead and run by plain node, so that no TypeScript loader shares the process with what is being timed.
export default defineConfig({
  entry: ['bench/*.ts', 'bench/*/*.ts', '!bench/tsup.config.ts'],
  outDir: 'bench/dist',
  format: 'esm',
  target: 'node20',
  bundle: false,
  clean: true,
  silent: true,
});
