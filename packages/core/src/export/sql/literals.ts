import { TheoremkitError } from '../../errors.js';
import { quote } from '../../text.js';
import { type Dialect, PORTABLE } from './dialects.js';

export function nameToSql(name: string, dialect: Dialect): string {
  // MySQL would read on past the end of such a name.
  if (dialect === PORTABLE && /\\("|$)/.test(name)) {
    throw new TheoremkitError('INVALID_OPTION', `The backslash in the name ${quote(name)} needs a \`dialect\`.`);
  }
  return dialect.name(withoutNul(name));
}

export function textToSql(text: string, dialect: Dialect): string {
  return dialect.literal(withoutNul(text));
}

/** The condition that the expression `text` is one of `words`. */
export function isAmong(text: string, words: readonly string[], dialect: Dialect): string {
  if (!dialect.avoidsLists) return `${text} IN (${words.map((word) => textToSql(word, dialect)).join(', ')})`;
  const list = `|${words.join('|')}|`;
  // Where the database counts bytes, a list beyond ASCII is longer than it is here.
  const length = /[^ -~]/.test(list) ? `LENGTH(${textToSql(list, dialect)})` : list.length;
  return `LENGTH(REPLACE(${textToSql(list, dialect)}, '|' || ${text} || '|', '')) < ${length}`;
}

function withoutNul(text: string): string {
  if (!text.includes('\0')) return text;
  throw new TheoremkitError('INVALID_DATA', `${quote(text)} has a NUL character, which SQL cannot express.`);
}
