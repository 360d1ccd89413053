import { readdirSync } from 'node:fs';
import { type Part, result } from '../result.js';
import { bundleSize, MOST_BYTES } from '../sizes/bundle-size.js';

const SHARED = ['cli', 'core', 'io', 'report', 'serve'];
const libraries = readdirSync('packages').filter((name) => !SHARED.includes(name));

function kB(bytes: number): string {
  return `${(bytes / 1000).toFixed(1)} kB`;
}

/** Libraries whose models export themselves miss the target: the code generators take about 10 kB. */
function sizeOf(library: string): Part {
  return async function* () {
    const { minified, gzipped, gzippedOnImport } = await bundleSize(library, process.cwd());
    yield result({
      case: `${library} with core`,
      peer: `the limit of ${kB(MOST_BYTES)} gzipped`,
      ratio: MOST_BYTES / gzipped,
      target: 1,
      detail: `${kB(minified)} minified and ${kB(gzipped)} gzipped, of which an import loads ${kB(gzippedOnImport)}`,
    });
  };
}

export default Object.fromEntries(libraries.map((library) => [library, sizeOf(library)]));
