/** Code as a list of lines. A line break inside one belongs to a literal, and must not be indented. */
export type Lines = readonly string[];

export function indent(lines: Lines, by = '  '): string[] {
  return lines.map((line) => by + line);
}

/** `lines` with `before` at the start of the first and `after` at the end of the last. */
export function surround(before: string, lines: Lines, after = ''): string[] {
  return lines.map((line, i) => `${i === 0 ? before : ''}${line}${i === lines.length - 1 ? after : ''}`);
}

export function commaSeparated(items: readonly Lines[]): string[] {
  return items.flatMap((lines, i) => surround('', lines, i < items.length - 1 ? ',' : ''));
}
