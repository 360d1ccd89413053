import { TheoremkitError } from '../errors.js';
import { nearestName } from '../nearest-name.js';
import { quote, quoteList } from '../text.js';

function namesLike(typed: string, names: readonly string[]): readonly string[] {
  if (names.includes(typed)) return [typed];
  const fold = (name: string): string => name.trim().normalize().toLowerCase();
  const wanted = fold(typed);
  return names.filter((name) => fold(name) === wanted);
}

/** The column name that `typed` means: itself, or the only one that differs from it just in case. */
export function findName(typed: string, names: readonly string[]): string | undefined {
  const matches = namesLike(typed, names);
  return matches.length === 1 ? matches[0] : undefined;
}

/** Like {@link findName}, but an error that names `option` if there is none. */
export function requireName(typed: string, names: readonly string[], option?: string): string {
  const matches = namesLike(typed, names);
  if (matches.length === 1) return matches[0];
  const nearest = nearestName(typed, names);
  let hint = names.length > 0 ? `The columns are ${quoteList(names, 30)}.` : 'The data has no columns.';
  if (nearest !== undefined) hint = `Did you mean ${quote(nearest)}? ${hint}`;
  if (matches.length > 1) hint = `It could be any of ${quoteList(matches)}; give the exact name.`;
  const usedFor = option ? ` for \`${option}\`` : '';
  throw new TheoremkitError('UNKNOWN_COLUMN', `There is no column ${quote(typed)}${usedFor}. ${hint}`);
}
