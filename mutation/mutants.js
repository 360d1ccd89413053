import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { Instrumenter } from '@stryker-mutator/instrumenter';

/**
 * @typedef {object} Mutant
 * @property {string} file Its path under the library's `src/`.
 * @property {string} path Its path from the root.
 * @property {string} name The line with `«original → replacement»` in it, which is unique in the file.
 * @property {string} key Changes whenever the file does.
 * @property {import('@stryker-mutator/api/core').Location} location
 * @property {string} replacement
 * @property {boolean} wording Whether it only rewords an error or a warning.
 */

const silent = /** @type {any} */ (new Proxy({}, { get: () => () => false }));

/** @param {string} text */
export const digest = (text) => createHash('sha256').update(text).digest('hex').slice(0, 12);

/**
 * Marks the sentences in errors and warnings. A single word is a code or a name, and stays in.
 * @type {import('@stryker-mutator/api/ignore').Ignorer}
 */
const wording = {
  shouldIgnore(/** @type {any} */ path) {
    if (!path.isStringLiteral() && !path.isTemplateLiteral()) return undefined;
    const isMessage = path.findParent((/** @type {any} */ parent) => {
      const named = ['callee', 'id', 'key'].find((part) => parent.node[part]);
      return parent.isThrowStatement() || (named && /Error$|^invalid|[wW]arn/.test(String(parent.get(named))));
    });
    return isMessage && String(path).includes(' ') ? 'wording' : undefined;
  },
};

/** @param {string} code */
function shorten(code) {
  const line = code.replace(/\s+/g, ' ');
  return line.length <= 90 ? line : `${line.slice(0, 60)}…${line.slice(-25)}`;
}

/**
 * Every mutant that Stryker makes of a file.
 * @param {string} library
 * @param {string} file
 * @returns {Promise<Mutant[]>}
 */
export async function listMutants(library, file) {
  const path = `packages/${library}/src/${file}`;
  const content = readFileSync(path, 'utf8');
  const { mutants } = await new Instrumenter(silent).instrument([{ name: path, content, mutate: true }], {
    plugins: null,
    excludedMutations: [],
    ignorers: [wording],
  });
  const version = digest(content);
  const lines = content.split('\n');
  const seen = new Map();
  return mutants.map(({ location, replacement, status }) => {
    const { start, end } = location;
    const [before, after] = [lines[start.line].slice(0, start.column), lines[end.line].slice(end.column)];
    const span = lines.slice(start.line, end.line + 1).join('\n');
    const original = span.slice(before.length, span.length - after.length);
    const text = `${before}«${shorten(original)} → ${shorten(replacement)}»${after.replace(/ \/\/ .*/, '')}`.trim();
    seen.set(text, (seen.get(text) ?? 0) + 1);
    const name = seen.get(text) === 1 ? text : `${text} #${seen.get(text)}`;
    return {
      file,
      path,
      name,
      key: `${file} ${version} ${name}`,
      location,
      replacement,
      wording: status === 'Ignored',
    };
  });
}
