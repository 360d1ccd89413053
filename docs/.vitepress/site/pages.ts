// Which files of the repository are pages, and where each is on the site. All paths are from the repository's root.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { packageNames } from '../../../scripts/workspace.js';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
export const OUTPUT = join(ROOT, 'docs/.vitepress/dist');
export const GENERATED = 'docs/generated';
export const PLAYGROUND = 'docs/playground.md';

export const read = (path: string): string => readFileSync(join(ROOT, path), 'utf8');

export function write(path: string, content: string): void {
  mkdirSync(dirname(join(ROOT, path)), { recursive: true });
  writeFileSync(join(ROOT, path), content);
}

/** Every file in and below a folder, but for what is installed or built. */
export function filesIn(folder: string): string[] {
  if (!existsSync(join(ROOT, folder))) return [];
  return readdirSync(join(ROOT, folder), { withFileTypes: true })
    .filter(({ name }) => !/^(\..*|node_modules|dist|out|generated|__pycache__)$/.test(name))
    .flatMap((entry) =>
      entry.isDirectory() ? filesIn(posix.join(folder, entry.name)) : posix.join(folder, entry.name),
    )
    .sort();
}

/** The pages that are also read on a code host. */
export function writtenPages(): string[] {
  const readmes = packageNames(ROOT).map((name) => `packages/${name}/README.md`);
  return ['README.md', ...readmes, ...filesIn('docs').filter((path) => path.endsWith('.md'))];
}

export function generatedPages(): string[] {
  return filesIn(GENERATED).filter((path) => path.endsWith('.md'));
}

/** The page that shows a file or folder that is not itself a page. */
export function sourcePage(path: string): string {
  return `${GENERATED}/source/${path.replaceAll('.', '-')}.md`;
}

export function routeOf(page: string): string {
  if (page === 'README.md') return 'overview.md';
  return page.replace(/^docs\/(generated\/)?/, '').replace(/^(packages\/[^/]+)\/README/, '$1');
}

/** What a link on `page` points to, or `undefined` if that is the same page or another site. */
export function linkTarget(page: string, href: string): { path: string; hash: string } | undefined {
  if (/^([a-z]+:|[/#])/i.test(href)) return undefined;
  const [, file, hash] = /^([^#]*)(.*)$/s.exec(href) as RegExpExecArray;
  return { path: posix.join(posix.dirname(page), decodeURI(file)).replace(/\/$/, ''), hash };
}

/** The files and folders that a page links to, in order. */
export function linkedPaths(page: string): string[] {
  const links = read(page).matchAll(/\]\(([^)\s]+)|^\[[^\]]+\]: +(\S+)/gm);
  return [...links].flatMap(([, inline, reference]) => linkTarget(page, inline ?? reference)?.path ?? []);
}
