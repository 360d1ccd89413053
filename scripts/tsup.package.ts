import { defineConfig, type Options } from 'tsup';
import { entryNames } from './workspace.js';

export const shared: Options = {
  format: 'esm',
  target: 'node20',
  // One copy of each module, so that `instanceof` holds across entry points and lazy imports stay lazy.
  splitting: true,
  clean: true,
  removeNodeProtocol: false,
  // tsup sets `baseUrl`, which TypeScript 6 deprecates.
  dts: { compilerOptions: { ignoreDeprecations: '6.0' } },
};

export default defineConfig(() => ({ ...shared, entry: entryNames('.').map((name) => `src/${name}.ts`) }));
