import { join } from 'node:path';
import { build } from 'esbuild';
import type { Plugin } from 'vite';
import { ROOT } from './pages.js';

const ID = 'virtual:playground-worker';

/** The playground's worker as one string, with the readers that `io` imports lazily, so that none needs a request. */
export function inlineWorker(): Plugin {
  return {
    name: 'inline-worker',
    resolveId: (id) => (id === ID ? `\0${ID}` : undefined),
    async load(id, options) {
      if (id !== `\0${ID}`) return undefined;
      if (options?.ssr) return 'export default ""';
      const { outputFiles } = await build({
        entryPoints: [join(ROOT, 'docs/playground/worker/main.ts')],
        tsconfig: join(ROOT, 'tsconfig.json'),
        bundle: true,
        format: 'iife',
        minify: true,
        write: false,
      });
      return `export default ${JSON.stringify(outputFiles[0].text)}`;
    },
  };
}
