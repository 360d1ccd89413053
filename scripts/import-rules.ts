import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, relative, sep } from 'node:path';
import ts from 'typescript';
import { NODE_ONLY, packageNames, readManifest, SCOPE } from './workspace.js';

/** A package may import only from lower layers. The libraries and io share one, so none imports another. */
function layerOf(name: string): number {
  return { core: 0, report: 2, serve: 2, cli: 3 }[name] ?? 1;
}

function importsOf(file: string): string[] {
  return ts.preProcessFile(readFileSync(file, 'utf8'), true, true).importedFiles.map(({ fileName }) => fileName);
}

function resolveSource(from: string, specifier: string): string {
  return join(dirname(from), specifier.replace(/\.js$/, '.ts'));
}

/** Every breach of the rules in docs/architecture.md, in the workspace at `root`. */
export function importProblems(root: string): string[] {
  const bundled = readManifest(root);
  return packageNames(root).flatMap((name) => {
    const folder = join(root, 'packages', name);
    const { dependencies = {}, peerDependencies = {} } = readManifest(folder);
    const browserFiles = NODE_ONLY.includes(name) ? new Set() : reachableFrom(join(folder, 'src', 'index.ts'));

    const problemWith = (file: string, specifier: string): string | false => {
      if (specifier.startsWith('.')) {
        return !resolveSource(file, specifier).startsWith(folder + sep) && 'which is outside its package';
      }
      if (isBuiltin(specifier) || specifier === `${SCOPE}io/node`) {
        if (browserFiles.has(file)) return 'but the main entry must run in a browser';
        if (isBuiltin(specifier)) return false;
      }
      const [dependency] = /^(@[^/]+\/)?[^/]+/.exec(specifier) as RegExpExecArray;
      const isSibling = dependency.startsWith(SCOPE);
      if (isSibling && layerOf(dependency.slice(SCOPE.length)) >= layerOf(name)) return 'which is not in a lower layer';
      const isPeer = dependency in peerDependencies;
      if (isPeer && browserFiles.has(file)) return 'but the main entry must run without optional packages';
      const version = (isPeer ? peerDependencies : dependencies)[dependency];
      if (version === undefined) return 'which its package.json does not list';
      const rootVersion = (isPeer ? bundled.peerDependencies : bundled.dependencies)?.[dependency];
      return !isSibling && rootVersion !== version && 'which the root package.json must list alike';
    };
    return readdirSync(join(folder, 'src'), { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith('.ts'))
      .map((file) => join(folder, 'src', file))
      .flatMap((file) =>
        importsOf(file).flatMap((specifier) => {
          const problem = problemWith(file, specifier);
          return problem ? [`${relative(root, file)} imports ${specifier}, ${problem}`] : [];
        }),
      );
  });
}

function reachableFrom(entry: string): Set<string> {
  const files = new Set([entry]);
  for (const file of files) {
    const local = importsOf(file).filter((specifier) => specifier.startsWith('.'));
    for (const path of local.map((specifier) => resolveSource(file, specifier))) if (existsSync(path)) files.add(path);
  }
  return files;
}
