import { existsSync, statSync } from 'node:fs';
import { extname, join, posix } from 'node:path';
import { filesIn, linkedPaths, ROOT, read, sourcePage, write, writtenPages } from './pages.js';

/** A larger folder is only listed. */
const MOST_FILES_SHOWN = 30;
const HIGHLIGHTED = /^([cm]?[jt]s|json|py|md|ya?ml|sh|css|vue)$/;

/** A page for each source file and folder that the manual links to, so that the site needs no code host. */
export function writeSourcePages(): void {
  const pages = writtenPages();
  for (const path of new Set(pages.flatMap(linkedPaths))) {
    if (pages.includes(path) || path.startsWith('..') || !existsSync(join(ROOT, path))) continue;
    const page = sourcePage(path);
    const body = statSync(join(ROOT, path)).isDirectory() ? showFolder(path, page) : showFile(path, page);
    write(page, `# \`${path}\`\n\n${body}\n`);
  }
}

function showFolder(folder: string, page: string): string {
  const files = filesIn(folder);
  const name = (file: string): string => `\`${posix.relative(folder, file)}\``;
  if (files.length > MOST_FILES_SHOWN) return files.map((file) => `- ${name(file)}`).join('\n');
  return files.map((file) => `## ${name(file)}\n\n${showFile(file, page)}`).join('\n\n');
}

function showFile(file: string, page: string): string {
  const extension = extname(file).slice(1);
  if (/^(svg|png)$/.test(extension)) return `![${file}](${posix.relative(posix.dirname(page), file)})`;
  const text = read(file);
  if (text.includes('\0')) return 'This file is not text.';
  const fence = '`'.repeat(Math.max(2, ...(text.match(/`{3,}/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}${HIGHLIGHTED.test(extension) ? extension : 'text'}\n${text.trimEnd()}\n${fence}`;
}
