import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';

const ORIGIN = 'http://site.invalid';

/** Every link of a built site that misses its file or its anchor. VitePress checks only the links to pages. */
export function deadLinks(folder: string, base: string): string[] {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => file.replaceAll(sep, '/'));
  const htmlOf = (file: string): string => (file.endsWith('.html') ? readFileSync(join(folder, file), 'utf8') : '');
  const pages = files.map((file) => ({ file, html: htmlOf(file) }));
  const anchorsOf = new Map(pages.map(({ file, html }) => [base + file, new Set(attributes(html, 'id'))]));

  return pages.flatMap(({ file, html }) =>
    [...new Set(attributes(html, 'href|src'))].flatMap((link) => {
      const { origin, pathname, hash } = new URL(link, ORIGIN + base + file);
      if (origin !== ORIGIN) return [];
      const anchors = anchorsOf.get(decodeURI(pathname).replace(/\/$/, '/index.html'));
      if (!anchors) return `${file} links to ${link}, which does not exist.`;
      if (hash && !anchors.has(decodeURIComponent(hash.slice(1))))
        return `${file} links to ${link}, which is no heading.`;
      return [];
    }),
  );
}

function attributes(html: string, names: string): string[] {
  return [...html.matchAll(new RegExp(`<\\w+(?: [^<>]*?)? (?:${names})="([^"]*)"`, 'g'))].map(([, value]) => value);
}
