import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Manifest, packageNames, publicEntries, readManifest, SCOPE } from './workspace.js';

const SHARED_FIELDS = ['version', 'license', 'type', 'sideEffects', 'engines', 'publishConfig'];

/** Every way in which the packages and the root, which bundles them, disagree in the workspace at `root`. */
export function manifestProblems(root: string): string[] {
  const bundle = readManifest(root);
  const names = packageNames(root);
  const manifests = names.map((name) => readManifest(join(root, 'packages', name)));
  const thirdParty = (field: 'dependencies' | 'peerDependencies'): [string, string][] =>
    manifests.flatMap((manifest) => Object.entries(manifest[field] ?? {})).filter(([name]) => !name.startsWith(SCOPE));
  // The root has the command as a program only.
  const exports = names
    .filter((name) => name !== 'cli')
    .flatMap((name) => publicEntries(name, root))
    .map(({ path }): [string, string] => [`./${path}`, `./dist/${path}.js`]);
  // npm refuses an install beside another version of a peer, so the root leaves out those that it does not import.
  const peers = thirdParty('peerDependencies').filter(([name]) => bundle.peerDependencies?.[name]);

  return [
    ...[bundle, ...manifests].flatMap((manifest) =>
      [...ownProblems(manifest, bundle)].map((problem) => `${manifest.name} ${problem}`),
    ),
    ...rootProblems(bundle, 'dependencies', thirdParty('dependencies')),
    ...rootProblems(bundle, 'peerDependencies', peers),
    ...rootProblems(bundle, 'exports', [...exports, ['./package.json', './package.json']]),
  ];
}

function* ownProblems(manifest: Manifest, bundle: Manifest): Generator<string> {
  for (const field of SHARED_FIELDS) {
    if (!isDeepStrictEqual(manifest[field], bundle[field])) yield `must have the root's ${field}`;
  }
  for (const field of ['description', 'keywords']) if (!manifest[field]) yield `has no ${field}`;
  if (!manifest.exports['./package.json']) yield 'must export ./package.json';
  // core/internal can change in any release, so only the same release is sure to fit.
  for (const [name, range] of Object.entries(manifest.dependencies ?? {})) {
    if (name.startsWith(SCOPE) && range !== manifest.version)
      yield `must depend on exactly ${name}@${manifest.version}`;
  }
  for (const name of Object.keys(manifest.peerDependencies ?? {})) {
    if (!manifest.peerDependenciesMeta?.[name]?.optional) yield `must mark its peer ${name} as optional`;
  }
}

function rootProblems(
  bundle: Manifest,
  field: 'dependencies' | 'peerDependencies' | 'exports',
  wanted: readonly [name: string, value: string][],
): string[] {
  const listed = bundle[field] ?? {};
  const missing = wanted.filter(([name, value]) => listed[name] !== value);
  const extra = Object.keys(listed).filter((name) => !wanted.some(([other]) => other === name));
  return [
    ...missing.map(([name, value]) => `The root's ${field} must have "${name}": "${value}"`),
    ...extra.map((name) => `The root's ${field} have ${name}, which no package has`),
  ];
}
