// Regular English plurals of folded words, by spelling alone.

const SHORTEST_WITH_PLURAL = 3;
// These only look like plurals.
const SINGULAR_IN_S = /(ss|us|is|\bnews)$/;

export function pluralsOf(word: string): string[] {
  if (word.length < SHORTEST_WITH_PLURAL || !/[a-z]$/.test(word)) return [];
  if (/([sxz]|[cs]h)$/.test(word)) return [`${word}es`];
  if (/[^aeiou]y$/.test(word)) return [`${word}s`, `${word.slice(0, -1)}ies`];
  return /[^aeiou]o$/.test(word) ? [`${word}s`, `${word}es`] : [`${word}s`];
}

/** Each word of which this could be the plural, as "cooky" and "cookie" for "cookies", or else the word itself. */
export function singularsOf(word: string): string[] {
  const stems = SINGULAR_IN_S.test(word) ? [] : [word.slice(0, -1), word.slice(0, -2), `${word.slice(0, -3)}y`];
  const singulars = stems.filter((stem) => pluralsOf(stem).includes(word));
  return singulars.length > 0 ? singulars : [word];
}
