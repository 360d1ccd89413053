import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../requirements.js';
import { run } from '../run.js';

const TSC = join(ROOT, 'node_modules/typescript/bin/tsc');
const STRICT = ['--strict', '--module', 'nodenext', '--target', 'es2023', '--skipDefaultLibCheck'];

export const INSTALL = ['install', '--no-audit', '--no-fund', '--prefer-offline'];

/** A user's project in the empty folder `cwd`, with these packages installed. */
export function installProject(cwd, packages) {
  const write = (name, text) => writeFileSync(join(cwd, name), text);
  const node = (...args) => run(process.execPath, args, { cwd });
  write('package.json', '{"type":"module"}');
  run('npm', [...INSTALL, ...packages], { cwd });

  return {
    cwd,
    write,
    node,
    theoremkit: (...args) => run(join(cwd, 'node_modules/.bin/theoremkit'), args, { cwd }),

    /** Gives what `source` prints. The extension of `file` decides whether it is an ES module. */
    runAs(file, source) {
      write(file, source);
      return node(file);
    },

    /** Compiles `source` to main.js. Every declaration file is checked too, except those of TypeScript itself. */
    compile(source, flags = []) {
      write('main.ts', source);
      node(TSC, ...STRICT, ...flags, 'main.ts');
    },

    /** Whose code a new process loads for these modules: other packages by name, and ours by their folder. */
    loadedBy(...specifiers) {
      copyFileSync(join(import.meta.dirname, 'loaded-files.cjs'), join(cwd, 'loaded-files.cjs'));
      const files = JSON.parse(node('loaded-files.cjs', ...specifiers));
      return [...new Set(files.flatMap(ownersOf))].toSorted();
    },
  };
}

function ownersOf(file) {
  const name = /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1];
  if (name !== 'theoremkit') return name?.replace('@theoremkit/', '') ?? [];
  // The root package's files mix the workspaces, and the bundler marks where each piece came from.
  return readFileSync(file, 'utf8').match(/(?<=^\/\/ (?:packages|node_modules)\/)[^/]+/gm) ?? [];
}

/** The same program as a CommonJS script. */
export function withRequire(source) {
  const body = source.replace(/^import (\{[^}]*\}) from ('[^']+');/gm, 'const $1 = require($2);');
  return `(async () => {\n${body}})();\n`;
}
