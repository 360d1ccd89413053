import { quote } from '../text.js';

const MANY = 20;

/** True if nearly every row has a category of its own, so that a model could only memorise rows. */
export function looksLikeIdentifier(categoryCount: number, rowCount: number): boolean {
  return categoryCount >= MANY && categoryCount >= 0.9 * rowCount;
}

export function identifierWarning(name: string): string {
  return `Column ${quote(name)} looks like an identifier, so it is not used. Name it in \`categorical\` to use it.`;
}
