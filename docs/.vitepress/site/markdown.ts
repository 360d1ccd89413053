import { relative, sep } from 'node:path';
import { slug } from 'github-slugger';
import temml from 'temml';
import type { MarkdownEnv, MarkdownOptions, MarkdownRenderer } from 'vitepress';
import { GENERATED, generatedPages, linkTarget, PLAYGROUND, ROOT, routeOf, sourcePage, writtenPages } from './pages.js';

/** Markdown that means on the site what it means on a code host. */
export const markdown: MarkdownOptions = {
  anchor: { slugify: (heading) => slug(heading) },
  // It would take `{a, b}` at the end of a line for attributes.
  attrs: { disable: true },
  config(md) {
    md.use(linksToRoutes).use(literalBraces).use(mathBlocks).use(importPlayground);
  },
};

function pageOf({ realPath, path }: MarkdownEnv): string {
  return relative(ROOT, realPath ?? path).replaceAll(sep, '/');
}

/** A link that is neither to a page nor to a source is left for VitePress and `deadLinks` to report. */
function linksToRoutes(md: MarkdownRenderer): void {
  const pages = new Set([...writtenPages(), ...generatedPages()]);
  md.core.ruler.push('links_to_routes', ({ tokens, env }) => {
    for (const link of tokens.flatMap(({ children }) => children ?? []).filter(({ type }) => type === 'link_open')) {
      const target = linkTarget(pageOf(env), link.attrGet('href') ?? '');
      if (!target) continue;
      const { path, hash } = target;
      if (pages.has(path)) link.attrSet('href', `/${routeOf(path)}${hash}`);
      else if (pages.has(sourcePage(path))) link.attrSet('href', `/${routeOf(sourcePage(path))}`);
    }
  });
}

/** Vue would evaluate what stands between double braces. */
function literalBraces(md: MarkdownRenderer): void {
  for (const type of ['text', 'code_inline']) {
    const render = md.renderer.rules[type];
    if (render) md.renderer.rules[type] = (...args) => render(...args).replaceAll('{{', '&#123;&#123;');
  }
}

/** A block marked `math` becomes MathML, which needs no script or font. */
function mathBlocks(md: MarkdownRenderer): void {
  md.core.ruler.push('math_blocks', ({ tokens }) => {
    for (const token of tokens.filter(({ type, info }) => type === 'fence' && info === 'math')) {
      const formula = temml.renderToString(token.content, { displayMode: true, throwOnError: true });
      Object.assign(token, {
        type: 'html_block',
        content: `<div class="formula" tabindex="0" v-pre>${formula}</div>\n`,
      });
    }
  });
}

/** A code host would print the import if it stood in the page. */
function importPlayground(md: MarkdownRenderer): void {
  md.core.ruler.before('normalize', 'import_playground', (state) => {
    if (state.inlineMode || pageOf(state.env) !== PLAYGROUND) return;
    state.src += `\n<script setup>\nimport Playground from './playground/components/Playground.vue';\n</script>\n`;
  });
}

/** What the search indexes of a page. Its code is left out, since colouring that takes long. */
export function searchable(source: string, env: MarkdownEnv, md: Pick<MarkdownRenderer, 'render'>): string {
  // A search result's preview mounts its page, and the playground would then seal the document.
  if (pageOf(env) === PLAYGROUND || pageOf(env).startsWith(`${GENERATED}/source/`)) return '';
  return md.render(source.replace(/^(`{3,}).*?^\1$/gms, ''), env);
}
